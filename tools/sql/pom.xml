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
    <dependency><groupId>dev.weir</groupId><artifactId>weir-formats</artifactId><optional>true</optional></dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId><artifactId>jazzer-junit</artifactId><version>0.30.0</version><scope>test</scope>
      <!-- It asks for an older JUnit than ours. -->
      <exclusions>
        <exclusion><groupId>org.junit.jupiter</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.junit.platform</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Maven fetches test dependencies even for a build that skips the tests, and this one is 85 MB. -->
    <profile>
      <id>duckdb</id>
      <activation><property><name>!maven.test.skip</name></property></activation>
      <dependencies>
        <dependency><groupId>org.duckdb</groupId><artifactId>duckdb_jdbc</artifactId><version>1.5.6.0</version><scope>test</scope></dependency>
      </dependencies>
    </profile>
    <!-- -Dweir.fuzz=N makes Jazzer try N inputs. Without it, SqlFuzzTest only replays its examples. -->
    <profile>
      <id>fuzz</id>
      <activation><property><name>weir.fuzz</name></property></activation>
      <properties><weir.seed>1</weir.seed></properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <workingDirectory>${project.build.directory}/fuzz</workingDirectory>
              <environmentVariables><JAZZER_FUZZ>1</JAZZER_FUZZ></environmentVariables>
              <!-- The numbered ones are libFuzzer's command line, since the annotation takes no seed. -->
              <systemPropertyVariables>
                <jazzer.instrument>dev.weir.sql.**</jazzer.instrument>
                <jazzer.internal.arg.0>jazzer</jazzer.internal.arg.0>
                <jazzer.internal.arg.1>-seed=${weir.seed}</jazzer.internal.arg.1>
                <jazzer.internal.arg.2>-runs=${weir.fuzz}</jazzer.internal.arg.2>
                <jazzer.internal.arg.3>-timeout=30</jazzer.internal.arg.3>
                <jazzer.internal.arg.4>-verbosity=0</jazzer.internal.arg.4>
                <jazzer.internal.arg.5>-print_final_stats=1</jazzer.internal.arg.5>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
