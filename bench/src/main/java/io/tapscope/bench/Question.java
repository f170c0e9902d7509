package io.tapscope.bench;

import java.util.List;

/** The questions that are timed. */
enum Question {
    SYNS("count SYNs without ACK", "SELECT count(*) AS syns FROM TCP WHERE SYN AND NOT ACK"),
    SOURCES("per minute and source", perMinute("srcIP")),
    FLOWS("per minute and 5-tuple", perMinute("srcIP, destIP, protocol, srcPort, destPort")),
    HANDSHAKES("SYN to SYN-ACK join", """
            SELECT S.timestamp, S.srcIP, S.destIP, A.timestamp - S.timestamp AS rtt
            FROM TCP S JOIN TCP A
              ON A.srcIP = S.destIP AND A.destIP = S.srcIP AND A.srcPort = S.destPort AND A.destPort = S.srcPort
             AND A.timestamp BETWEEN S.timestamp AND S.timestamp + 1000000000
            WHERE S.SYN AND NOT S.ACK AND A.SYN AND A.ACK"""),
    PREFIXES("a million prefixes", """
            SELECT tb, net, count(*) AS packets, sum(len) AS bytes FROM IP
            GROUP BY time/60 AS tb, getlpmid(srcIP, 'prefixes.txt') AS net"""),
    SESSIONS("flows with timeouts", """
            SELECT session_start, session_end, srcIP, destIP, protocol, srcPort, destPort,
                   count(*) AS packets, sum(len) AS bytes
            FROM IP GROUP BY srcIP, destIP, protocol, srcPort, destPort, SESSION(time, 30, 60)"""),
    FEED("CSV per minute, address", perMinute("srcIP").replace("FROM IP", "FROM Log"));

    /** Those that need nothing but a capture and one grouping. */
    static final List<Question> PLAIN = List.of(SYNS, SOURCES, FLOWS);

    private final String title;
    private final String gsql;

    Question(String title, String gsql) {
        this.title = title;
        this.gsql = gsql;
    }

    String title() {
        return title;
    }

    String gsql() {
        return gsql;
    }

    private static String perMinute(String keys) {
        return "SELECT tb, " + keys + ", count(*) AS packets, sum(len) AS bytes FROM IP GROUP BY time/60 AS tb, "
                + keys;
    }
}
