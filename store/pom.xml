<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ringway</groupId>
    <artifactId>ringway-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>ringway-store</artifactId>
  <description>A node of the replicated store.</description>

  <dependencies>
    <dependency>
      <groupId>dev.ringway</groupId>
      <artifactId>ringway-datatypes</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ringway</groupId>
      <artifactId>ringway-membership</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ringway</groupId>
      <artifactId>ringway-membership-gossip</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ringway</groupId>
      <artifactId>ringway-analysis</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.rocksdb</groupId>
      <artifactId>rocksdbjni</artifactId>
      <version>11.8.1</version>
    </dependency>
    <dependency>
      <groupId>dev.ringway</groupId>
      <artifactId>ringway-net</artifactId>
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
