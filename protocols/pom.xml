<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tapscope</groupId>
    <artifactId>tapscope</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>protocols</artifactId>
  <description>Defragmentation, TCP reassembly, flows and layer-7 decoders</description>

  <dependencies>
    <dependency>
      <groupId>io.tapscope</groupId>
      <artifactId>capture</artifactId>
    </dependency>
  </dependencies>
</project>
