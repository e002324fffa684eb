<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.vitro</groupId>
    <artifactId>vitro</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>vitro-runtime</artifactId>
  <description>Devices, schedulers, observers, file formats, the reference engines and the command line.</description>

  <dependencies>
    <dependency>
      <groupId>dev.vitro</groupId>
      <artifactId>vitro-kernels</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jocl</groupId>
      <artifactId>jocl</artifactId>
      <version>2.0.6</version>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <version>5.17.0</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>me.tongfei</groupId>
      <artifactId>progressbar</artifactId>
      <version>0.10.2</version>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <version>4.4.0</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>2.22.1</version>
    </dependency>
    <dependency>
      <groupId>com.twelvemonkeys.imageio</groupId>
      <artifactId>imageio-metadata</artifactId>
      <version>3.12.0</version>
      <exclusions>
        <!-- Reading tags does not need it, and it would register its streams with ImageIO. -->
        <exclusion>
          <groupId>com.twelvemonkeys.imageio</groupId>
          <artifactId>imageio-core</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.twelvemonkeys.common</groupId>
          <artifactId>common-image</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
