<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ringway</groupId>
    <artifactId>ringway-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>ringway-proxy</artifactId>
  <description>The cache proxy.</description>

  <properties>
    <test.jvm.flags>-Dio.netty.leakDetection.level=paranoid -Dio.netty.customResourceLeakDetector=dev.ringway.proxy.Leaks</test.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.ringway</groupId>
      <artifactId>ringway-membership</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ringway</groupId>
      <artifactId>ringway-net</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ringway</groupId>
      <artifactId>ringway-membership-etcd</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.ringway</groupId>
      <artifactId>ringway-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.spy</groupId>
      <artifactId>spymemcached</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.data</groupId>
      <artifactId>spring-data-redis</artifactId>
      <version>4.2.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
