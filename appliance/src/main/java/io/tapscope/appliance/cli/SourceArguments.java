package io.tapscope.appliance.cli;

import io.tapscope.appliance.kafka.KafkaPlace;
import io.tapscope.appliance.kafka.TopicFeed;
import io.tapscope.offload.option.CardProfile;
import io.tapscope.offload.option.Offload;
import io.tapscope.rts.Queries;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The options that say where packets come from and how the machine is used. */
final class SourceArguments {
    static final Flag STATE =
            new Flag(null, "state", "DIR", "The server's directory; by default ~/.local/state/tapscope");

    static final Flag READ = new Flag(
            "r",
            "read",
            "FILE",
            "A capture or feed, a directory, a Kafka topic, or - for standard input; may be repeated");
    private static final Flag LISTEN =
            new Flag(null, "listen", "[udp:][HOST:]PORT", "Take a feed over TCP, or datagrams; by default on loopback");
    private static final Flag SCHEMA =
            new Flag(null, "schema", "FILE", "Read CSV or JSON lines, as its PROTOCOLs and STREAMs define them");
    private static final Flag LIBRARY =
            new Flag(null, "library", "DIR", "Where queries find tables and dir/query; may be repeated");
    private static final Flag PLUGIN =
            new Flag(null, "plugin", "JAR", "Add the functions, aggregates and operators of a jar; may be repeated");
    private static final Pattern NAMED_FEED = Pattern.compile("(?s)([A-Za-z_]\\w*)=(.+)");
    private static final Flag INTERFACE =
            new Flag("i", "interface", "NAME", "An interface to capture, or any for all; may be repeated");
    private static final Flag FOLLOW =
            new Flag(null, "follow", "DIR", "Read each capture that is closed in DIR, or a Kafka topic, from now on");
    private static final Flag SPEED = new Flag(null, "speed", "N", "Replay files at N times their own pace");
    private static final Flag FILTER =
            new Flag(null, "filter", "FILTER", "Keep only the packets that this pcap filter accepts");
    private static final Flag DEDUP =
            new Flag(null, "dedup", "TIME", "Remove copies of a packet within this time, such as 1ms");
    private static final Flag BUFFER =
            new Flag(null, "buffer", "SIZE", "The capture buffer of each interface; by default 128m");
    private static final Flag NOT_PROMISCUOUS =
            new Flag("p", "no-promiscuous", null, "Capture only frames that are meant for this host");
    private static final Flag SET =
            new Flag(null, "set", "NAME=IFACE,...", "A set of interfaces, for FROM [NAME].TCP; may be repeated");
    private static final Flag PROPERTY =
            new Flag(null, "property", "IFACE.P=V", "The value of @P on an interface; may be repeated");
    private static final Flag MEMORY =
            new Flag(null, "memory", "SIZE", "The budget for query state; by default a quarter of the machine's");
    private static final Flag SPILL = new Flag(
            null, "spill", "DIR", "Where state beyond the budget goes; by default /var/tmp, or a server's directory");
    private static final Flag SPILL_QUOTA =
            new Flag(null, "spill-quota", "SIZE", "The most that one query may spill; by default 16g");
    private static final Flag NO_SHARING = new Flag(null, "no-sharing", null, "Run each query on its own");
    private static final Flag THREADS =
            new Flag(null, "threads", "N", "Capture threads; by default one per core for files, and fewer live");
    private static final Flag SLACK =
            new Flag(null, "slack", "TIME", "How long live and piped windows wait for stragglers; by default 1s");

    static final Flag OFFLOAD = new Flag(
            null, "offload", "WHERE", "auto, none, sim, kernel or xdp: where selection and partial aggregation run");
    static final Flag CARD =
            new Flag(null, "card", "PROFILE", "Changes to the simulated card, such as mhz=400,memory=8m");

    static final String SYNOPSIS = "(-r FILE | -i IFACE | --follow DIR | --listen PORT)";

    /** Those that a query's text can depend on. */
    static final List<Flag> NAMES = List.of(SCHEMA, LIBRARY, PLUGIN, SET, PROPERTY, STATE);

    static final List<Flag> INPUTS = List.of(READ, INTERFACE, FOLLOW, LISTEN);
    static final List<Flag> TUNING = List.of(
            SPEED,
            FILTER,
            DEDUP,
            BUFFER,
            NOT_PROMISCUOUS,
            MEMORY,
            SPILL,
            SPILL_QUOTA,
            THREADS,
            NO_SHARING,
            SLACK,
            OFFLOAD,
            CARD);

    private SourceArguments() {}

    /** Calls into the run-time system, which refuses a wrong value with an {@link IllegalArgumentException}. */
    @FunctionalInterface
    interface Opener<T> {
        T open(Source source, Settings settings) throws IOException;
    }

    static <T> T open(Arguments arguments, Console console, Opener<T> opener) throws IOException {
        Settings settings = settings(arguments);
        try {
            return opener.open(
                    withNames(offloaded(tuned(input(arguments, console), arguments), arguments), arguments), settings);
        } catch (IllegalArgumentException wrong) {
            throw new UsageException(String.valueOf(wrong.getMessage()));
        }
    }

    static boolean hasInput(Arguments arguments) {
        return INPUTS.stream().anyMatch(arguments::has);
    }

    static String describe(Arguments arguments) {
        return arguments.has(INTERFACE)
                ? "capturing on " + String.join(", ", arguments.values(INTERFACE))
                : arguments.has(FOLLOW)
                        ? "following " + arguments.value(FOLLOW)
                        : arguments.has(LISTEN)
                                ? "listening on " + arguments.value(LISTEN)
                                : (arguments.values(READ).stream().anyMatch(SourceArguments::isTopic)
                                                ? "reading "
                                                : "replaying ")
                                        + String.join(", ", arguments.values(READ));
    }

    /** For commands that open no source. */
    static Queries queries(Arguments arguments) throws IOException {
        try {
            return new Queries(withNames(offloaded(Source.none(), arguments), arguments));
        } catch (IllegalArgumentException wrong) {
            throw new UsageException(String.valueOf(wrong.getMessage()));
        }
    }

    static Path state(Arguments arguments) {
        String given = arguments.value(STATE);
        if (given != null && given.isEmpty()) {
            throw new UsageException("--state takes a directory, and its name is empty");
        }
        return given == null ? defaultState() : Path.of(given);
    }

    static Path defaultState() {
        String home = Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        String states = Objects.requireNonNullElse(System.getenv("XDG_STATE_HOME"), "");
        return states.startsWith("/") ? Path.of(states, "tapscope") : Path.of(home, ".local", "state", "tapscope");
    }

    private static Source input(Arguments arguments, Console console) {
        if (INPUTS.stream().filter(arguments::has).count() > 1) {
            throw new UsageException("-r, -i, --follow and --listen cannot be mixed; choose one");
        }
        List<String> names = new ArrayList<>(
                arguments.values(arguments.has(LISTEN) ? LISTEN : arguments.has(FOLLOW) ? FOLLOW : READ));
        List<@Nullable String> feeds = new ArrayList<>();
        for (int i = 0; arguments.has(SCHEMA) && i < names.size(); i++) {
            Matcher named = NAMED_FEED.matcher(names.get(i));
            boolean isNamed = named.matches() && !new File(names.get(i)).exists();
            feeds.add(isNamed ? named.group(1) : null);
            names.set(i, isNamed ? named.group(2) : names.get(i));
        }
        if (arguments.has(LISTEN) && names.getFirst().startsWith("udp:")) {
            names.set(0, names.getFirst().substring("udp:".length()));
            return Source.datagrams(address(LISTEN, names));
        }
        if (arguments.has(LISTEN)) {
            return Source.listen(address(LISTEN, names)).withFeedNames(feeds);
        }
        if (names.stream().anyMatch(SourceArguments::isTopic)) {
            return topics(names, arguments).withFeedNames(feeds);
        }
        String followed = arguments.value(FOLLOW);
        if (followed != null || arguments.has(INTERFACE)) {
            return followed != null ? Source.follow(Path.of(followed)) : Source.interfaces(arguments.values(INTERFACE));
        }

        if (names.indexOf("-") != names.lastIndexOf("-") || names.contains("")) {
            throw new UsageException("-r takes a name that is not empty, and standard input only once");
        }
        return names.isEmpty()
                ? Source.none()
                : Source.files(names.stream()
                                .map(name -> name.equals("-") ? console.in() : Path.of(name))
                                .toList())
                        .withFeedNames(feeds);
    }

    /** It loads no class for Kafka. */
    private static boolean isTopic(String input) {
        return input.matches("(?is)(\\w+=)?kafka://.*");
    }

    private static Source topics(List<String> names, Arguments arguments) {
        if (!names.stream().allMatch(SourceArguments::isTopic)) {
            throw new UsageException("topics cannot be mixed with other inputs; choose one kind");
        }
        if (!arguments.has(SCHEMA)) {
            throw new UsageException("a topic holds a feed; describe it with --schema FILE");
        }
        boolean fromNow = arguments.has(FOLLOW);
        return Source.topics(
                names.stream()
                        .map(name -> TopicFeed.opener(KafkaPlace.parse(name), fromNow, state(arguments)))
                        .toList(),
                fromNow);
    }

    static InetSocketAddress address(Flag flag, List<String> given) {
        Matcher parts = Pattern.compile("(?:\\[?(.+?)]?:)?([1-9][0-9]{0,4})").matcher(given.getFirst());
        if (given.size() > 1 || !parts.matches() || Integer.parseInt(parts.group(2)) > 0xffff) {
            throw new UsageException("--" + flag.name()
                    + " is given once, with a port such as 9000 or an address such as 192.0.2.1:9000");
        }
        int port = Integer.parseInt(parts.group(2));
        return parts.group(1) == null
                ? new InetSocketAddress(InetAddress.getLoopbackAddress(), port)
                : new InetSocketAddress(parts.group(1), port);
    }

    /** The directories of the query files count as libraries too. */
    private static void addFiles(Source source, Arguments arguments) throws IOException {
        String schema = arguments.value(SCHEMA);
        if (schema != null) {
            source.withSchema(QueryArguments.read(schema, "schema"));
        }
        arguments.values(LIBRARY).forEach(directory -> source.withLibrary(Path.of(directory)));
        for (String query : arguments.operands()) {
            File directory = new File(query).getParentFile();
            if (directory != null && directory.isDirectory()) {
                source.withLibrary(directory.toPath());
            }
        }
        List<URL> jars = new ArrayList<>();
        for (String jar : arguments.values(PLUGIN)) {
            if (!new File(jar).exists()) {
                throw new UsageException(jar + ": no such plug-in");
            }
            jars.add(Path.of(jar).toUri().toURL());
        }
        if (!jars.isEmpty()) {
            source.withPlugins(new URLClassLoader(jars.toArray(URL[]::new), Source.class.getClassLoader()));
        }
    }

    private static Source tuned(Source source, Arguments arguments) {
        String speed = arguments.value(SPEED);
        if (speed != null && !speed.matches("\\d*\\.?\\d+x?")) {
            throw new UsageException("--speed takes a number such as 1, 0.5 or 100, not '" + speed + "'");
        }
        if (speed != null) {
            source.atSpeed(Double.parseDouble(speed.replace("x", "")));
        }
        String filter = arguments.value(FILTER);
        if (filter != null) {
            source.withFilter(filter);
        }
        if (arguments.has(BUFFER)) {
            source.withBufferBytes(arguments.bytes(BUFFER, 0));
        }
        if (arguments.has(NOT_PROMISCUOUS)) {
            source.withoutPromiscuousMode();
        }
        return source.withoutDuplicates(arguments.duration(DEDUP, Duration.ZERO));
    }

    private static Source offloaded(Source source, Arguments arguments) {
        Offload mode = arguments.choice(OFFLOAD, List.of(Offload.values()));
        String card = arguments.value(CARD);
        if (card != null && mode != Offload.SIM) {
            throw new UsageException("--card describes the simulated card; add --offload sim");
        }
        if (card != null) {
            source.withCard(CardProfile.parse(card));
        }
        return mode == null ? source : source.withOffload(mode);
    }

    private static Source withNames(Source source, Arguments arguments) throws IOException {
        addFiles(source, arguments);
        for (String set : arguments.values(SET)) {
            if (!set.matches("[A-Za-z_]\\w*=[^,]+(,[^,]+)*")) {
                throw new UsageException(
                        "--set takes a name and its interfaces, as in uplinks=eth0,eth1, not '" + set + "'");
            }
            source.withSet(
                    set.substring(0, set.indexOf('=')),
                    List.of(set.substring(set.indexOf('=') + 1).strip().split(" *, *")));
        }
        for (String property : arguments.values(PROPERTY)) {
            Matcher parts =
                    Pattern.compile("(?s)([^=]+)\\.([A-Za-z_]\\w*)=(.*)").matcher(property);
            if (!parts.matches()) {
                throw new UsageException(
                        "--property takes an interface, a name and a value, as in eth0.site=paris, not '" + property
                                + "'");
            }
            source.withProperty(parts.group(1), parts.group(2), parts.group(3));
        }
        return source.withJournals(state(arguments));
    }

    private static Settings settings(Arguments arguments) {
        String spill = arguments.value(SPILL);
        if (spill != null && spill.isEmpty()) {
            throw new UsageException("--spill takes a directory, and its name is empty");
        }
        Settings defaults =
                spill == null ? Settings.defaults() : Settings.defaults().withSpillDirectory(Path.of(spill));
        try {
            return (arguments.has(THREADS) ? defaults.withThreads(arguments.count(THREADS, 0)) : defaults)
                    .withMemoryBytes(arguments.bytes(MEMORY, defaults.memoryBytes()))
                    .withSpillQuotaBytes(arguments.bytes(SPILL_QUOTA, defaults.spillQuotaBytes()))
                    .withSharing(!arguments.has(NO_SHARING))
                    .withSlack(arguments.duration(SLACK, defaults.slack()));
        } catch (IllegalArgumentException outOfRange) {
            throw new UsageException("--" + outOfRange.getMessage());
        }
    }
}
