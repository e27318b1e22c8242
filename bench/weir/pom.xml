<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-bench</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>weir-bench-weir</artifactId>
  <description>Weir's benchmarks.</description>

  <dependencies>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-bench-common</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-engine</artifactId></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-panel</artifactId></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-sql</artifactId></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-standby</artifactId></dependency>
    <dependency><groupId>org.openjdk.jmh</groupId><artifactId>jmh-core</artifactId><version>1.37</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path><groupId>org.openjdk.jmh</groupId><artifactId>jmh-generator-annprocess</artifactId><version>1.37</version></path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Maven fetches test dependencies even for a build that skips the tests, and this one is 85 MB. -->
    <profile>
      <id>duckdb</id>
      <activation><property><name>!maven.test.skip</name></property></activation>
      <dependencies>
        <dependency><groupId>org.duckdb</groupId><artifactId>duckdb_jdbc</artifactId><version>1.5.6.0</version><scope>test</scope></dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
