<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>weir-journal</artifactId>
  <description>A checksummed log of opaque records, and a snapshot store.</description>

  <dependencies>
    <dependency>
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-queue</artifactId>
      <version>2026.4</version>
      <!-- Usage reports, native calls and tools: an appender needs none, and they slow its start. -->
      <exclusions>
        <exclusion><groupId>net.openhft</groupId><artifactId>chronicle-analytics</artifactId></exclusion>
        <exclusion><groupId>net.openhft</groupId><artifactId>compiler</artifactId></exclusion>
        <exclusion><groupId>net.java.dev.jna</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.github.jnr</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>commons-cli</groupId><artifactId>commons-cli</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Lends SimulatedDisk to the engine's tests. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals><goal>test-jar</goal></goals>
            <configuration>
              <!-- Even with maven.test.skip, since Maven resolves test dependencies regardless. -->
              <skip>false</skip>
              <includes><include>**/Simulated*</include></includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
