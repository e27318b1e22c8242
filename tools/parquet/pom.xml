<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>weir-parquet</artifactId>
  <description>Writes rows to Parquet files, and reads events from them.</description>

  <dependencies>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-engine</artifactId></dependency>
    <dependency>
      <groupId>org.apache.parquet</groupId><artifactId>parquet-hadoop</artifactId><version>1.18.2</version>
      <exclusions>
        <exclusion><groupId>commons-pool</groupId><artifactId>commons-pool</artifactId></exclusion>
        <exclusion><groupId>javax.annotation</groupId><artifactId>javax.annotation-api</artifactId></exclusion>
      </exclusions>
    </dependency>
    <!-- Parquet's classes extend Hadoop's. None of Hadoop runs, so its runtime is left out. -->
    <dependency>
      <groupId>org.apache.hadoop</groupId><artifactId>hadoop-client-api</artifactId><version>3.5.0</version>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-core</artifactId><version>2.23.0</version></dependency>
    <dependency><groupId>com.github.luben</groupId><artifactId>zstd-jni</artifactId><version>1.5.7-28</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId><scope>test</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Lends the stream and the kill test to the tests of Delta. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals><goal>test-jar</goal></goals>
            <configuration>
              <!-- Even with maven.test.skip, since Maven resolves test dependencies regardless. -->
              <skip>false</skip>
              <includes><include>**/Counts*</include><include>**/KillContract*</include></includes>
            </configuration>
          </execution>
        </executions>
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
