<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ringway</groupId>
    <artifactId>ringway-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>ringway-replication</artifactId>
  <description>The store's replication protocol, as pure state machines.</description>

  <dependencies>
    <dependency>
      <groupId>dev.ringway</groupId>
      <artifactId>ringway-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ringway</groupId>
      <artifactId>ringway-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
