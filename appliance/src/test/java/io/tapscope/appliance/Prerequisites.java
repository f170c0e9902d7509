package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** What a test needs from the machine. Without it the test skips, except in CI, where it fails. */
public final class Prerequisites {
    private Prerequisites() {}

    public static void tool(String name) {
        require(
                Stream.of(System.getenv("PATH").split(":"))
                        .anyMatch(directory -> Files.isExecutable(Path.of(directory, name))),
                name);
    }

    /** Network namespaces, mounts and capture need it. */
    public static void root() {
        require(System.getProperty("user.name").equals("root"), "root");
    }

    static Path publicCaptures() {
        return shared("captures");
    }

    static List<Path> everyPublicCapture() throws IOException {
        try (Stream<Path> files = Files.list(publicCaptures())) {
            List<Path> captures = files.filter(file -> file.toString().contains(".pcap"))
                    .sorted()
                    .toList();
            assertThat(captures).isNotEmpty();
            return captures;
        }
    }

    static Path shared(String name) {
        Path directory = Invocation.ROOT.resolveSibling("shared").resolve(name);
        require(Files.isDirectory(directory), directory.toString());
        return directory;
    }

    private static void require(boolean present, String what) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(present).as("%s is missing", what).isTrue();
        }
        Assumptions.assumeTrue(present, what + " is missing");
    }
}
