package io.tapscope.rts;

import java.util.List;

/** Names the flags that an embedding JVM lacks. Without this, a library would fail later and on another thread. */
final class JvmFlags {
    private static final Module BASE = Object.class.getModule();
    private static final Module OWN = JvmFlags.class.getModule();

    private JvmFlags() {}

    static void requireForRuns() {
        require(List.of("jdk.internal.misc"), List.of());
    }

    static void requireForJournals() {
        require(List.of("jdk.internal.misc", "sun.nio.ch", "jdk.internal.ref"), List.of("java.lang.reflect"));
    }

    private static void require(List<String> exported, List<String> opened) {
        StringBuilder missing = new StringBuilder();
        for (String name : exported) {
            missing.append(BASE.isExported(name, OWN) ? "" : " --add-exports=java.base/" + name + "=ALL-UNNAMED");
        }
        for (String name : opened) {
            missing.append(BASE.isOpen(name, OWN) ? "" : " --add-opens=java.base/" + name + "=ALL-UNNAMED");
        }
        if (!missing.isEmpty()) {
            throw new IllegalStateException("Tapscope needs a JVM that is started with" + missing);
        }
    }
}
