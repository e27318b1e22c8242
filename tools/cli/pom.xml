<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>weir-cli</artifactId>
  <description>The weir command.</description>

  <properties>
    <weir.moreJvmFlags>--add-opens java.base/jdk.internal.misc=ALL-UNNAMED</weir.moreJvmFlags>
    <!-- Many of these tests wait for a process, so two JVMs share them. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-sql</artifactId></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-formats</artifactId></dependency>
    <dependency><groupId>info.picocli</groupId><artifactId>picocli</artifactId><version>4.7.7</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-panel</artifactId></dependency>
    <!-- Connectors are `provided`: that keeps them off the class path. ConnectorLoader finds them in lib/connectors. -->
    <dependency><groupId>dev.weir</groupId><artifactId>weir-parquet</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-delta</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-jdbc</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-kafka</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-http</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-mqtt</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-standby</artifactId><scope>provided</scope></dependency>
  </dependencies>

  <!-- Lays out a distribution in target/weir: bin/weir and lib/*.jar. -->
  <build>
    <finalName>weir-cli</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <outputDirectory>${project.build.directory}/weir/lib</outputDirectory>
          <archive>
            <manifest>
              <mainClass>dev.weir.cli.Main</mainClass>
              <addClasspath>true</addClasspath>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
            <manifestEntries>
              <Add-Opens>java.base/java.lang.reflect java.base/jdk.internal.misc</Add-Opens>
              <Add-Exports>java.base/sun.nio.ch java.base/jdk.internal.ref</Add-Exports>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>copy-dependencies</goal></goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/weir/lib</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <id>connectors</id>
            <phase>package</phase>
            <goals><goal>copy-dependencies</goal></goals>
            <configuration>
              <includeScope>provided</includeScope>
              <outputDirectory>${project.build.directory}/weir/lib/connectors</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>copy-resources</goal></goals>
            <configuration>
              <resources><resource><directory>src/main/sh</directory></resource></resources>
              <outputDirectory>${project.build.directory}/weir/bin</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
