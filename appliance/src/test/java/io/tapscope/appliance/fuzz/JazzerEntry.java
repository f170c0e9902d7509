package io.tapscope.appliance.fuzz;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What Jazzer calls, in a JVM of its own. */
public final class JazzerEntry {
    static final String CORPUS = "corpus";

    private static final Set<ByteBuffer> SEEDS = new HashSet<>();
    private static Fuzzer fuzzer;

    private JazzerEntry() {}

    /** Takes the name of a {@link Target}. Jazzer reads the corpus only after this. */
    public static void fuzzerInitialize(String[] arguments) throws Exception {
        fuzzer = Target.valueOf(arguments[0]).newFuzzer(Files.createTempDirectory("fuzz"));
        for (byte[] seed : fuzzer.seeds()) {
            Files.write(Path.of(CORPUS, "seed" + SEEDS.size()), seed);
            SEEDS.add(ByteBuffer.wrap(seed));
        }
        for (byte[] seed : Boolean.getBoolean("fuzz.long") ? fuzzer.furtherSeeds() : List.<byte[]>of()) {
            Files.write(Path.of(CORPUS, "further" + Arrays.hashCode(seed)), seed);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        if (input.length > 0 && !fuzzer.accepts(input) && SEEDS.contains(ByteBuffer.wrap(input))) {
            throw new AssertionError("this seed is no longer accepted");
        }
    }
}
