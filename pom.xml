<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.weir</groupId>
  <artifactId>weir-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <name>Weir</name>
  <description>An event-time stream engine that lives inside a Java gateway.</description>

  <modules>
    <module>journal</module>
    <module>engine</module>
    <module>tools/formats</module>
    <module>tools/sql</module>
    <module>tools/parquet</module>
    <module>tools/delta</module>
    <module>tools/connector</module>
    <module>tools/jdbc</module>
    <module>tools/kafka</module>
    <module>tools/http</module>
    <module>tools/mqtt</module>
    <module>tools/standby</module>
    <module>tools/panel</module>
    <module>tools/cli</module>
    <module>examples</module>
    <module>bench</module>
    <module>dist</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- What Chronicle Queue needs from the JVM. -->
    <weir.jvmFlags>--add-opens java.base/java.lang.reflect=ALL-UNNAMED --add-exports java.base/sun.nio.ch=ALL-UNNAMED --add-exports java.base/jdk.internal.ref=ALL-UNNAMED</weir.jvmFlags>
    <weir.moreJvmFlags />
    <weir.excludedTags>long</weir.excludedTags>
    <!-- Most tests end before the optimising compiler has paid for the core that it takes. The profile "long" has it. -->
    <weir.jitFlags>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</weir.jitFlags>
    <errorprone.flags>-XepDisableWarningsInGeneratedCode -XepExcludedPaths:.*/target/generated-.*</errorprone.flags>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency><groupId>dev.weir</groupId><artifactId>weir-journal</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>dev.weir</groupId><artifactId>weir-engine</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>dev.weir</groupId><artifactId>weir-sql</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>dev.weir</groupId><artifactId>weir-parquet</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>dev.weir</groupId><artifactId>weir-delta</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>dev.weir</groupId><artifactId>weir-formats</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>dev.weir</groupId><artifactId>weir-connector</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>dev.weir</groupId><artifactId>weir-jdbc</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>dev.weir</groupId><artifactId>weir-kafka</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>dev.weir</groupId><artifactId>weir-http</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>dev.weir</groupId><artifactId>weir-mqtt</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>dev.weir</groupId><artifactId>weir-standby</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>dev.weir</groupId><artifactId>weir-panel</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>dev.weir</groupId><artifactId>weir-cli</artifactId><version>${project.version}</version></dependency>
      <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId><version>2.0.20</version></dependency>
      <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId><version>2.0.20</version></dependency>
      <dependency><groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><version>1.5.1</version></dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency><groupId>org.jspecify</groupId><artifactId>jspecify</artifactId><version>1.0.1</version></dependency>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>6.1.3</version><scope>test</scope></dependency>
    <dependency><groupId>org.assertj</groupId><artifactId>assertj-core</artifactId><version>3.27.7</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin><artifactId>maven-clean-plugin</artifactId><version>3.5.0</version></plugin>
        <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.0</version>
          <!-- By default each shape of string concatenation generates classes on first use, which slows a start. -->
          <configuration><compilerArgument>-XDstringConcat=inline</compilerArgument></configuration>
        </plugin>
        <plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version></plugin>
        <plugin><artifactId>maven-install-plugin</artifactId><version>3.1.4</version></plugin>
        <plugin><artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version></plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.5</version>
          <configuration>
            <argLine>${weir.jvmFlags} ${weir.moreJvmFlags} ${weir.jitFlags} -Xmx2g</argLine>
            <excludedGroups>${weir.excludedTags}</excludedGroups>
            <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
            <systemPropertyVariables>
              <junit.jupiter.execution.timeout.default>5m</junit.jupiter.execution.timeout.default>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <palantirJavaFormat><version>2.103.0</version></palantirJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- Adds the tests that are tagged long. Naming a test with -Dtest turns this on too. -->
    <profile>
      <id>long</id>
      <activation><property><name>test</name></property></activation>
      <properties><weir.excludedTags /><weir.jitFlags /></properties>
    </profile>
    <!-- Flink is large and slow to start, so its module is built only with -Pflink. -->
    <profile>
      <id>flink</id>
      <modules><module>tools/flink</module></modules>
    </profile>
    <!-- Bound to verify, so that install attaches them and the builds of ./weir and bench/run do not wait for them. -->
    <profile>
      <id>library</id>
      <activation><file><exists>src/main/java</exists></file></activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.4.0</version>
            <executions>
              <execution><phase>verify</phase><goals><goal>jar-no-fork</goal></goals></execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <javadocExecutable>${java.home}/bin/javadoc</javadocExecutable>
              <excludePackageNames>*.internal:*.internal.*</excludePackageNames>
              <doclint>all,-missing</doclint>
              <detectOfflineLinks>false</detectOfflineLinks>
              <quiet>true</quiet>
            </configuration>
            <executions>
              <execution><phase>verify</phase><goals><goal>jar</goal></goals></execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- ./weir builds apart, or its unchecked classes would pass for checked ones. -->
    <profile>
      <id>launcher</id>
      <activation><property><name>weir.buildRoot</name></property></activation>
      <build><directory>${weir.buildRoot}/${project.artifactId}</directory></build>
    </profile>
    <!-- The formatter check, the linter and the null checker. -Dquick leaves them out. -->
    <profile>
      <id>checks</id>
      <activation><property><name>!quick</name></property></activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <showWarnings>true</showWarnings>
              <failOnWarning>true</failOnWarning>
              <compilerArgs>
                <arg>-Xlint:all,-processing,-serial,-classfile,-path,-try</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path><groupId>com.google.errorprone</groupId><artifactId>error_prone_core</artifactId><version>2.42.0</version></path>
                <path><groupId>com.uber.nullaway</groupId><artifactId>nullaway</artifactId><version>0.14.4</version></path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.flags} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.weir</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.flags} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=dev.weir</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution><goals><goal>check</goal></goals></execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
