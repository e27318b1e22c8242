<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>weir-kafka</artifactId>
  <description>Reads events from Kafka and writes rows to it, exactly once.</description>

  <dependencies>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-formats</artifactId></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-connector</artifactId></dependency>
    <dependency><groupId>org.apache.kafka</groupId><artifactId>kafka-clients</artifactId><version>${kafka.version}</version></dependency>
    <!-- Kafka's OAuth login needs it, and does not declare it. -->
    <dependency><groupId>org.bitbucket.b_c</groupId><artifactId>jose4j</artifactId><version>0.9.7</version><scope>runtime</scope></dependency>
    <dependency><groupId>dev.weir</groupId><artifactId>weir-standby</artifactId><scope>test</scope></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId><scope>test</scope></dependency>
  </dependencies>

  <properties>
    <weir.moreJvmFlags>--add-opens java.base/jdk.internal.misc=ALL-UNNAMED</weir.moreJvmFlags>
    <kafka.version>4.4.0</kafka.version>
  </properties>

  <build>
    <plugins>
      <!-- Lends the broker to the tests of Flink. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals><goal>test-jar</goal></goals>
            <configuration>
              <!-- Even with maven.test.skip, since Maven resolves test dependencies regardless. -->
              <skip>false</skip>
              <includes><include>**/TestBroker*</include></includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- In a profile, so that a build without tests does not download the broker. -->
    <profile>
      <id>broker</id>
      <activation><property><name>!maven.test.skip</name></property></activation>
      <dependencies>
        <dependency><groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>${kafka.version}</version><scope>test</scope></dependency>
        <dependency>
          <groupId>org.apache.kafka</groupId><artifactId>kafka-tools</artifactId><version>${kafka.version}</version><scope>test</scope>
          <exclusions>
            <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
