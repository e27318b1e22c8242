<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>weir-delta</artifactId>
  <description>Writes rows to a Delta Lake table.</description>

  <dependencies>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-parquet</artifactId></dependency>
    <dependency>
      <groupId>io.delta</groupId><artifactId>delta-kernel-api</artifactId><version>4.4.1</version>
      <exclusions>
        <exclusion><groupId>com.fasterxml.jackson.core</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId><artifactId>delta-kernel-defaults</artifactId><version>4.4.1</version>
      <exclusions>
        <exclusion><groupId>io.unitycatalog</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.fasterxml.jackson.core</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.parquet</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <!-- Kernel's checkpoints need it. It must match hadoop-client-api. -->
    <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-client-runtime</artifactId><version>3.5.0</version><scope>runtime</scope></dependency>
    <!-- Newer than Kernel asks for, to match jackson-core. -->
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-databind</artifactId><version>2.23.0</version><scope>runtime</scope></dependency>
    <dependency><groupId>com.fasterxml.jackson.datatype</groupId><artifactId>jackson-datatype-jdk8</artifactId><version>2.23.0</version><scope>runtime</scope></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-parquet</artifactId><version>${project.version}</version><type>test-jar</type><scope>test</scope></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId><scope>test</scope></dependency>
  </dependencies>
</project>
