<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.vitro</groupId>
    <artifactId>vitro</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>vitro-kernels</artifactId>
  <description>Turns a model and a description of a device into OpenCL source and a launch plan.</description>

  <dependencies>
    <dependency>
      <groupId>dev.vitro</groupId>
      <artifactId>vitro-frontend</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
