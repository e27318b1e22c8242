<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>weir-standby</artifactId>
  <description>Carries the journal to a standby over Aeron.</description>

  <properties>
    <weir.moreJvmFlags>--add-opens java.base/jdk.internal.misc=ALL-UNNAMED</weir.moreJvmFlags>
  </properties>

  <dependencies>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-engine</artifactId></dependency>
    <dependency><groupId>io.aeron</groupId><artifactId>aeron-driver</artifactId><version>1.47.4</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId><scope>test</scope></dependency>
  </dependencies>
</project>
