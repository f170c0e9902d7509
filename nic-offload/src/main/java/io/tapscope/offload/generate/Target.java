package io.tapscope.offload.generate;

import io.tapscope.capture.filter.Instruction;
import java.util.List;

/**
 * What a device offers to a program, and what it asks of one.
 *
 * @param memoryBytes for the map and, if {@code holdsCode}, the instructions
 * @param filter the capture's pcap filter for Ethernet, if it has one
 */
public record Target(
        String name,
        Hook hook,
        int processors,
        int mostInstructions,
        int memoryBytes,
        boolean holdsCode,
        List<Instruction> filter) {}
