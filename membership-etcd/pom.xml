<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.ringway</groupId>
    <artifactId>ringway-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>ringway-membership-etcd</artifactId>
  <description>A home for the map in etcd.</description>

  <dependencies>
    <dependency>
      <groupId>dev.ringway</groupId>
      <artifactId>ringway-membership</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- jetcd's generated stubs alone. Its client adds Vert.x, and retries that would hide a lost reply. -->
    <dependency>
      <groupId>io.etcd</groupId>
      <artifactId>jetcd-grpc</artifactId>
      <version>0.8.6</version>
      <exclusions>
        <exclusion>
          <groupId>io.vertx</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.api.grpc</groupId>
          <artifactId>proto-google-common-protos</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
