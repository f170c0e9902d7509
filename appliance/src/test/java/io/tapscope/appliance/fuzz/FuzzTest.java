package io.tapscope.appliance.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.Jazzer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * A short run of Jazzer on each target, from a fixed seed. The property {@code fuzz.seconds} asks for a long one, and
 * {@code fuzz.targets} chooses among them.
 */
class FuzzTest {
    private static final Integer SECONDS = Integer.getInteger("fuzz.seconds");

    /** They look for misuse of libraries that are not here, or of the JDK's own classes, which takes long to set up. */
    private static final String UNUSED_DETECTORS = Stream.of(
                    "BigDecimal",
                    "ClojureLangHooks",
                    "Deserialization",
                    "ExpressionLanguageInjection",
                    "FilePathTraversal",
                    "LdapInjection",
                    "NamingContextLookup",
                    "OsCommandInjection",
                    "ReflectiveCall",
                    "RegexInjection",
                    "RegexRoadblocks",
                    "ScriptEngineInjection",
                    "ServerSideRequestForgery",
                    "SqlInjection",
                    "TemplateInjection",
                    "UnsafeSanitizer",
                    "XPathInjection",
                    "XmlParserSsrfGuidance")
            .map(name -> "com.code_intelligence.jazzer.sanitizers." + name)
            .collect(joining(":"));

    /** Jazzer works here. The path must be short enough for the control socket. */
    @TempDir
    Path scratch;

    /** A short run is mostly the start of its JVM, so those overlap. A long one has the machine to itself. */
    @TestFactory
    List<DynamicTest> noInputMakesAParserCrashHangOrReadOutside() {
        ExecutorService pool = Executors.newFixedThreadPool(
                SECONDS == null ? Runtime.getRuntime().availableProcessors() : 1);
        List<DynamicTest> tests = new ArrayList<>();
        for (Target target : Target.values()) {
            if (target.name().matches("(?i)" + System.getProperty("fuzz.targets", ".*"))) {
                Future<String> run = pool.submit(() -> fuzz(target, scratch.resolve(target.name())));
                tests.add(DynamicTest.dynamicTest(target.name(), () -> System.out.println(target + ": " + run.get())));
            }
        }
        pool.shutdown();
        assertThat(tests).isNotEmpty();
        return tests;
    }

    /** Fails on a find, and returns Jazzer's count of runs. */
    static String fuzz(Target target, Path directory) throws Exception {
        Files.createDirectories(directory.resolve(JazzerEntry.CORPUS));
        Path file = directory.resolve("log");
        int status = new ProcessBuilder(command(target, directory))
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(file.toFile())
                .start()
                .waitFor();
        List<String> log = Files.readAllLines(file, ISO_8859_1);
        assertThat(status)
                .as(() -> String.join("\n", log.subList(Math.max(0, log.size() - 60), log.size())))
                .isZero();
        return log.stream().filter(line -> line.startsWith("Done ")).findFirst().orElseThrow();
    }

    private static List<String> command(Target target, Path directory) {
        List<String> command =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        // This also forks, without which Linux would count this JVM's peak memory against the limit below.
        command.addAll(
                0,
                List.of(
                        "timeout",
                        "--foreground",
                        "--signal=KILL",
                        String.valueOf(300 + (SECONDS == null ? 0 : SECONDS))));
        command.addAll(List.of(
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=" + (SECONDS == null ? 1 : 4),
                "-Djava.io.tmpdir=" + directory,
                "-Dfuzz.root=" + Path.of("..").toAbsolutePath(),
                "-Dfuzz.long=" + (SECONDS != null),
                "-Djdk.attach.allowAttachSelf=true",
                "-XX:+EnableDynamicAgentLoading",
                "-cp",
                System.getProperty("java.class.path"),
                Jazzer.class.getName(),
                "--target_class=" + JazzerEntry.class.getName(),
                "--target_args=" + target,
                "--instrumentation_includes=" + target.classes,
                "--custom_hook_includes=" + target.classes,
                "--disabled_hooks=" + UNUSED_DETECTORS,
                // The first input also waits for its classes to be instrumented.
                "-timeout=60",
                "-artifact_prefix=" + Path.of("target").toAbsolutePath() + "/",
                // Memory outside the heap counts too.
                "-rss_limit_mb=1024",
                "-max_len=" + target.longestInput));
        command.addAll(
                SECONDS == null ? List.of("-seed=1", "-runs=" + target.runs) : List.of("-max_total_time=" + SECONDS));
        command.add(JazzerEntry.CORPUS);
        return command;
    }
}
