<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-bench</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>weir-bench-jet</artifactId>
  <description>The workloads on Hazelcast Jet.</description>

  <dependencies>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-bench-common</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>com.hazelcast</groupId><artifactId>hazelcast</artifactId><version>5.7.0</version></dependency>
  </dependencies>
</project>
