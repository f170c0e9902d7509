package io.tapscope.bench;

/** The questions that are timed. */
enum Question {
    SYNS("count SYNs without ACK", "SELECT count(*) AS syns FROM TCP WHERE SYN AND NOT ACK"),
    SOURCES("per minute and source", perMinute("srcIP")),
    FLOWS("per minute and 5-tuple", perMinute("srcIP, destIP, protocol, srcPort, destPort"));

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
