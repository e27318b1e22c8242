<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>weir-mqtt</artifactId>
  <description>Reads events from an MQTT broker.</description>

  <dependencies>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-formats</artifactId></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-connector</artifactId></dependency>
    <dependency><groupId>org.eclipse.paho</groupId><artifactId>org.eclipse.paho.client.mqttv3</artifactId><version>1.2.5</version></dependency>
  </dependencies>
</project>
