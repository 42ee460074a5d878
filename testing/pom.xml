<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ringway</groupId>
    <artifactId>ringway-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>ringway-testing</artifactId>
  <description>Starts and stops real programs for tests and benchmarks. Never part of the product.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>
</project>
