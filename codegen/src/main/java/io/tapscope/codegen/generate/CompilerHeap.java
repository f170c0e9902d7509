package io.tapscope.codegen.generate;

import org.agrona.collections.IntArrayList;

/** Estimates the heap that Janino takes for generated source. It grows with the variables times those in scope. */
final class CompilerHeap {
    private static final long MOST_BYTES = 150 << 20;
    private static final int BYTES_PER_VARIABLE = 2000;
    /** In the stack maps that follow each variable, for each one in scope. */
    private static final int MAPPED_BYTES = 12;
    /** Likewise in the copy of the scope that each declaring statement gets. */
    private static final int COPIED_BYTES = 36;

    private CompilerHeap() {}

    /** The source has a line for each variable, as {@link Code} writes it. */
    static boolean suffices(String source) {
        IntArrayList outer = new IntArrayList();
        int inScope = 0;
        long bytes = 0;
        boolean continues = false;
        for (String line : source.lines().map(String::strip).toList()) {
            if (line.startsWith("}") && !outer.isEmpty()) {
                inScope = outer.popInt();
            }
            boolean declares = line.indexOf(" = ") > line.indexOf(' ');
            if (line.endsWith("{")) {
                outer.pushInt(inScope);
            } else if (declares || continues) {
                bytes += BYTES_PER_VARIABLE + (long) ++inScope * (MAPPED_BYTES + (declares ? COPIED_BYTES : 0));
            }
            continues = line.endsWith(",");
        }
        return bytes <= MOST_BYTES;
    }
}
