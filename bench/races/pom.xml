<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-bench</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>weir-bench-races</artifactId>
  <description>Races on a source, under jcstress.</description>

  <properties>
    <!-- The null checker would otherwise take the code that jcstress generates for ours. -->
    <errorprone.flags>-XepExcludedPaths:.*/generated-sources/.*</errorprone.flags>
  </properties>

  <dependencies>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-engine</artifactId></dependency>
    <dependency><groupId>org.openjdk.jcstress</groupId><artifactId>jcstress-core</artifactId><version>0.16</version></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path><groupId>org.openjdk.jcstress</groupId><artifactId>jcstress-core</artifactId><version>0.16</version></path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
