package io.tapscope.appliance.sink;

import io.tapscope.appliance.kafka.KafkaPlace;
import io.tapscope.codegen.parse.Suggestions;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The places to which the owner lets sinks write, by name. A query can give only a name, and never learns the place:
 * the address of a webhook is its secret.
 */
public final class Destinations {
    private static final Pattern HAS_SCHEME = Pattern.compile("\\w+://");

    private final Map<String, String> places = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Throws an {@link IllegalArgumentException} for a place that is no directory and no address. */
    public void add(String name, String place) {
        if (!name.matches("[\\w.-]+")) {
            throw new IllegalArgumentException("the name of a destination has letters, digits, _, - and .");
        }
        if (KafkaPlace.isOne(place)) {
            var _ = KafkaPlace.parse(place);
        } else if (place.isBlank() || (isAddress(place) && address(place) == null)) {
            throw new IllegalArgumentException("the destination " + name
                    + " must be a directory, https://HOST/PATH, http://HOST/PATH, udp://HOST:PORT or "
                    + KafkaPlace.EXAMPLE);
        }
        places.put(name, place);
    }

    /**
     * For a sink that the owner typed: takes its destination as a place, unless that is a name here, and returns the
     * sink with a name instead.
     */
    public String adopt(String sink) {
        SinkText text = new SinkText(sink);
        if (text.destination.isEmpty() || places.containsKey(text.destination)) {
            return sink;
        }
        String name = "sink" + (places.size() + 1);
        while (places.containsKey(name)) {
            name += "_";
        }
        add(name, text.destination);
        return sink.replaceFirst(":[^,]*", ":" + name);
    }

    Path directory(String name) {
        String place = find(name, "DIRECTORY");
        if (isAddress(place)) {
            throw new IllegalArgumentException("this sink needs a directory, and its destination is an address");
        }
        return Path.of(place);
    }

    /** The {@code example} starts with the scheme that it must have, where https stands for http too. */
    URI address(String name, String example) {
        String place = find(name, example);
        URI address = isAddress(place) ? address(place) : null;
        if (address == null || isUdp(address) != example.startsWith("udp")) {
            throw new IllegalArgumentException("this sink needs a destination such as " + example);
        }
        return address;
    }

    KafkaPlace kafka(String name) {
        String place = find(name, KafkaPlace.EXAMPLE);
        if (!KafkaPlace.isOne(place)) {
            throw new IllegalArgumentException("this sink needs a destination such as " + KafkaPlace.EXAMPLE);
        }
        return KafkaPlace.parse(place);
    }

    private String find(String name, String example) {
        String place = places.get(name);
        if (place == null) {
            String shown = name.matches("[\\w.-]+") ? name : "NAME";
            String advice =
                    "a sink names one that 'serve' or 'run' is given, as in --destination " + shown + "=" + example;
            throw new IllegalArgumentException(
                    "there is no destination '" + name + "'" + Suggestions.remedy(name, places.keySet(), advice));
        }
        return place;
    }

    private static boolean isAddress(String place) {
        return HAS_SCHEME.matcher(place).lookingAt();
    }

    private static boolean isUdp(URI address) {
        return address.getScheme().equalsIgnoreCase("udp");
    }

    private static @Nullable URI address(String place) {
        try {
            URI address = new URI(place);
            boolean fits =
                    isUdp(address) ? address.getPort() > 0 : address.getScheme().matches("(?i)https?");
            return fits && address.getHost() != null && address.getPort() <= 0xffff ? address : null;
        } catch (URISyntaxException wrong) {
            return null;
        }
    }
}
