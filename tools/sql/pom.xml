<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>weir-sql</artifactId>
  <description>Turns SQL into a schema and a query.</description>

  <dependencies>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-engine</artifactId></dependency>
    <dependency><groupId>com.github.jsqlparser</groupId><artifactId>jsqlparser</artifactId><version>5.4</version></dependency>
  </dependencies>
</project>
