<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries would be forced on whoever imports it. -->
  <groupId>dev.ringway</groupId>
  <artifactId>ringway-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Ringway BOM</name>
  <description>Matching versions of Ringway's libraries.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.ringway</groupId>
        <artifactId>ringway-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringway</groupId>
        <artifactId>ringway-formats</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringway</groupId>
        <artifactId>ringway-analysis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringway</groupId>
        <artifactId>ringway-membership</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringway</groupId>
        <artifactId>ringway-membership-zookeeper</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringway</groupId>
        <artifactId>ringway-membership-etcd</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringway</groupId>
        <artifactId>ringway-membership-gossip</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
