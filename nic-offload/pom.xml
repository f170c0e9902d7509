<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tapscope</groupId>
    <artifactId>tapscope</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>nic-offload</artifactId>
  <description>Low-level queries as eBPF, for a simulated card and for the Linux kernel</description>

  <dependencies>
    <dependency>
      <groupId>io.tapscope</groupId>
      <artifactId>codegen</artifactId>
    </dependency>
  </dependencies>
</project>
