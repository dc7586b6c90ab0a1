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

  <artifactId>qpkit-dist</artifactId>
  <packaging>pom</packaging>
  <description>The archive that users install</description>

  <properties>
    <no.api>true</no.api>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.qpkit</groupId>
      <artifactId>qpkit-cli</artifactId>
      <version>${project.version}</version>
      <!-- Only io.qpkit.kit, the entry point for JUnit, uses these. The command never loads it. -->
      <exclusions>
        <exclusion><groupId>org.assertj</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.junit.jupiter</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.1</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals><goal>java</goal></goals>
            <configuration>
              <mainClass>io.qpkit.cli.ShellFiles</mainClass>
              <arguments><argument>${project.build.directory}/share</argument></arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>single</goal></goals>
          </execution>
        </executions>
        <configuration>
          <finalName>qpkit-${project.version}</finalName>
          <descriptors><descriptor>src/main/assembly/archive.xml</descriptor></descriptors>
          <appendAssemblyId>false</appendAssemblyId>
          <attach>false</attach>
          <tarLongFileMode>posix</tarLongFileMode>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
