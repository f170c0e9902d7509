package io.tapscope.protocols.text;

import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.type.IpAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One medium of a session description (RFC 8866), or of an RTSP transport.
 *
 * @param address where its RTP goes, if that is stated
 * @param codecs for each payload type that is described, as in {@code opus/48000/2}
 */
record Media(String kind, @Nullable IpAddress address, int port, List<Integer> types, Map<Integer, String> codecs) {
    private static final int MOST = 16;
    private static final Pattern MEDIUM = Pattern.compile("m=(\\S{1,32}) (\\d{1,5})\\S* \\S+(.*)");
    private static final Pattern CONNECTION = Pattern.compile("c=IN IP[46] ([^/\\s]+).*");
    private static final Pattern CODEC = Pattern.compile("a=rtpmap:(\\d{1,3}) +(\\S{1,64}).*");

    /** The fixed payload types of RFC 3551 that are in use. */
    private static final Map<Integer, String> FIXED = Map.of(
            0,
            "PCMU/8000",
            3,
            "GSM/8000",
            4,
            "G723/8000",
            8,
            "PCMA/8000",
            9,
            "G722/8000",
            14,
            "MPA/90000",
            18,
            "G729/8000",
            26,
            "JPEG/90000",
            33,
            "MP2T/90000",
            34,
            "H263/90000");

    static List<Media> described(Cursor body) {
        List<Media> all = new ArrayList<>();
        IpAddress common = null;
        for (String line :
                body.peek(0) < 0 ? List.<String>of() : body.text().lines().toList()) {
            Matcher medium = MEDIUM.matcher(line);
            Matcher connection = CONNECTION.matcher(line);
            Matcher codec = CODEC.matcher(line);
            if (medium.matches() && all.size() < MOST) {
                List<Integer> types = Stream.of(medium.group(3).split(" ", -1))
                        .filter(type -> type.matches("\\d{1,3}"))
                        .limit(MOST)
                        .map(Integer::valueOf)
                        .toList();
                all.add(new Media(
                        medium.group(1), common, Integer.parseInt(medium.group(2)) & 0xffff, types, new HashMap<>()));
            } else if (connection.matches() && all.isEmpty()) {
                common = IpAddress.parse(connection.group(1));
            } else if (connection.matches()) {
                all.add(all.removeLast().at(IpAddress.parse(connection.group(1)), -1));
            } else if (codec.matches() && !all.isEmpty() && all.getLast().codecs.size() < MOST) {
                all.getLast().codecs.put(Integer.valueOf(codec.group(1)), codec.group(2));
            }
        }
        return all;
    }

    /** A negative port leaves that as it is. */
    Media at(@Nullable IpAddress other, int otherPort) {
        return new Media(kind, other, otherPort < 0 ? port : otherPort, types, codecs);
    }

    @Nullable
    String codec(int type) {
        return codecs.getOrDefault(type, FIXED.get(type));
    }
}
