<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>tour</artifactId>
  <version>1</version>
  <description>A project of its own that uses Vitro as a library.</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.vitro</groupId>
      <artifactId>vitro-runtime</artifactId>
      <version>0.1.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.0</version>
        <configuration>
          <executable>${java.home}/bin/java</executable>
          <arguments>
            <argument>-Xss16m</argument>
            <argument>-classpath</argument>
            <classpath/>
            <argument>example.Tour</argument>
          </arguments>
          <!-- On x86-64, PoCL and its LLVM install handlers for signals that the JVM relies on. -->
          <environmentVariables>
            <LD_PRELOAD>${java.home}/lib/libjsig.so</LD_PRELOAD>
            <POCL_SIGFPE_HANDLER>0</POCL_SIGFPE_HANDLER>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
