<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-bench</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>weir-bench-common</artifactId>
  <description>The workloads, their digest and their timing.</description>

  <dependencies>
    <dependency><groupId>com.dynatrace.hash4j</groupId><artifactId>hash4j</artifactId><version>0.31.0</version></dependency>
  </dependencies>
</project>
