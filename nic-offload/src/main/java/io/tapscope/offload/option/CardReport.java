package io.tapscope.offload.option;

/**
 * What a simulated card has done.
 *
 * @param drops the frames that found its buffer full, which happens only at pace or live
 * @param bytesIn on the wire
 * @param bytesToHost of packets, as far as the queries need them, and of rows
 * @param utilisation the share of its cycles that the traffic took; above 1 it could not have kept up
 * @param sustainableRate the packets of this kind that it could take in a second
 */
public record CardReport(
        long drops,
        long bytesIn,
        long bytesToHost,
        double cyclesPerPacket,
        double utilisation,
        double sustainableRate) {}
