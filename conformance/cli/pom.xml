<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.qpkit</groupId>
    <artifactId>qpkit</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>qpkit-cli</artifactId>
  <description>The qpkit command</description>

  <properties>
    <no.api>true</no.api>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.qpkit</groupId>
      <artifactId>qpkit-kit</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.qpkit</groupId>
      <artifactId>qpkit-softroce</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.qpkit</groupId>
      <artifactId>qpkit-ibverbs</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.qpkit</groupId>
      <artifactId>qpkit-vm</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.qpkit</groupId>
      <artifactId>qpkit-preload</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The fuzzer needs it, and the parent would keep it to the tests. -->
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.4.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
        <includes><include>**/version.txt</include></includes>
      </resource>
      <resource>
        <directory>src/main/resources</directory>
        <excludes><exclude>**/version.txt</exclude></excludes>
      </resource>
    </resources>
    <plugins>
      <!-- The launcher's class path is this module's jar and target/lib. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.9.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>copy-dependencies</goal></goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
