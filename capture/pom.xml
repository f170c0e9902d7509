<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tapscope</groupId>
    <artifactId>tapscope</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>capture</artifactId>
  <description>Packet sources, header decoding and the table of fields</description>

  <dependencies>
    <dependency>
      <groupId>io.tapscope</groupId>
      <artifactId>registry</artifactId>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.jnr</groupId>
      <artifactId>jnr-ffi</artifactId>
    </dependency>
    <dependency>
      <groupId>org.pcap4j</groupId>
      <artifactId>pcap4j-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tapscope</groupId>
      <artifactId>traffic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
