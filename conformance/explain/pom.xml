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

  <artifactId>qpkit-explain</artifactId>
  <description>Reads pasted code and values, and says what the rules make of them</description>

  <properties>
    <no.api>true</no.api>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.qpkit</groupId>
      <artifactId>qpkit-model</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
