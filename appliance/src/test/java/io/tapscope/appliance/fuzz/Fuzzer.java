package io.tapscope.appliance.fuzz;

import java.util.List;

/** Gives any bytes to one kind of parser. Whatever it throws is a find. */
public interface Fuzzer {
    /** Good inputs to start from. Each must be accepted, which shows that the fuzzer still reaches its parser. */
    List<byte[]> seeds() throws Exception;

    /** For a long run only. These may be refused. */
    default List<byte[]> furtherSeeds() throws Exception {
        return List.of();
    }

    /** False if the input, which is never empty, was refused in the proper way or came to nothing. */
    boolean accepts(byte[] input) throws Exception;
}
