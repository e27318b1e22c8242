<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>weir-connector</artifactId>
  <description>What the connectors to servers share: retries, transactions and the hiding of passwords.</description>

  <dependencies>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-engine</artifactId></dependency>
  </dependencies>
</project>
