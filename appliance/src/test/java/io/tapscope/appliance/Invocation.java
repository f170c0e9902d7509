package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.appliance.cli.CommandLine;
import io.tapscope.appliance.cli.Console;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The outcome of a command line that ran in this JVM. */
record Invocation(int status, String out, String err) {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    static Invocation of(Object... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console =
                new Console(Path.of("/dev/null"), out, Console.Kind.FILE, new PrintStream(err, true, UTF_8), false);
        int status = new CommandLine(console)
                .execute(Stream.of(words).map(Object::toString).toList());
        return new Invocation(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** A JVM like this one, with its flags and class path. */
    static ProcessBuilder java(Object... arguments) {
        List<String> command =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", System.getProperty("java.class.path")));
        Stream.of(arguments).forEach(argument -> command.add(argument.toString()));
        return new ProcessBuilder(command);
    }

    String rows() {
        assertThat(status).as(err).isZero();
        return out;
    }
}
