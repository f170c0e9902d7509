<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tapscope</groupId>
    <artifactId>tapscope</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>cluster</artifactId>
  <description>The high-level half of a query over many taps, as a Flink job</description>

  <properties>
    <program.name>tapscope-cluster</program.name>
    <program.class>io.tapscope.cluster.Main</program.class>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tapscope</groupId>
      <artifactId>appliance</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-connector-kafka</artifactId>
      <version>5.0.0-2.2</version>
    </dependency>
    <!-- A cluster has these. The demo and the tests start their own from them. -->
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-clients</artifactId>
      <version>${flink.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-connector-base</artifactId>
      <version>${flink.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>${kafka.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.tapscope</groupId>
      <artifactId>traffic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The jar for flink run. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
