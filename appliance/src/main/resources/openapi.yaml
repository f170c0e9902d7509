openapi: 3.0.3
info:
  title: Tapscope
  version: "1"
  description: >-
    Standing GSQL queries over packets. Later versions may add members to any object. The answer to a request whose token
    is accepted has the header Tapscope-Access, which is `full` or `read-only`.
servers:
  - url: /api/v1
security:
  - token: []
paths:
  /stats:
    get:
      operationId: stats
      summary: What capture and each node have done and lost
      responses:
        "200": { $ref: "#/components/responses/Statistics" }
        default: { $ref: "#/components/responses/Problem" }
  /metrics:
    get:
      operationId: metrics
      summary: Health, and the results of queries that have a prometheus sink
      responses:
        "200":
          description: The text format of Prometheus
          content:
            text/plain:
              schema: { type: string }
        default: { $ref: "#/components/responses/Problem" }
  /queries:
    get:
      operationId: list
      summary: The queries, each after those that it reads
      responses:
        "200":
          description: The queries
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Query" } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: submit
      summary: Start all queries of a script, or none
      requestBody: &script
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              additionalProperties: false
              properties:
                text: { type: string, description: GSQL }
                name: { type: string, description: That of the first query unless it has a query_name }
                parameters: { $ref: "#/components/schemas/Values" }
                memory_limit_bytes: { type: integer, format: int64, description: Each query's budget }
                journal_quota_bytes: { type: integer, format: int64 }
                journal_retention_seconds: { type: integer, format: int64 }
                sinks: { type: array, items: { type: string }, description: Further sinks for the last query }
      responses:
        "201":
          description: They see every packet from now on
          content:
            application/json:
              schema:
                type: object
                properties:
                  names: { type: array, items: { type: string } }
        default: { $ref: "#/components/responses/Problem" }
  /check:
    post:
      operationId: check
      summary: Check and explain a script as a submit would, but start nothing
      requestBody: *script
      responses:
        "200":
          description: Its plans, or its first mistake
          content:
            application/json:
              schema:
                type: object
                properties:
                  queries: { type: array, items: { $ref: "#/components/schemas/Plan" } }
                  mistake: { $ref: "#/components/schemas/Mistake" }
        default: { $ref: "#/components/responses/Problem" }
  /vocabulary:
    get:
      operationId: vocabulary
      summary: What a query can name, besides other queries
      responses:
        "200":
          description: The words
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Word" } }
        default: { $ref: "#/components/responses/Problem" }
  /ready-queries:
    get:
      operationId: readyQueries
      summary: The queries that come with Tapscope
      responses:
        "200":
          description: In the order of their names
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/ReadyQuery" } }
        default: { $ref: "#/components/responses/Problem" }
  /queries/{name}:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    get:
      operationId: queryStats
      summary: The statistics, with just this query and its nodes
      responses:
        "200": { $ref: "#/components/responses/Statistics" }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      operationId: setMemory
      summary: Give a query another budget, which also holds after a restart
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [memory_limit_bytes]
              additionalProperties: false
              properties:
                memory_limit_bytes: { type: integer, format: int64, minimum: 1048576 }
      responses:
        "204": { description: It is in force }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: drop
      summary: End a query that no other reads
      responses:
        "204": { description: Its open windows have reported what they had }
        default: { $ref: "#/components/responses/Problem" }
  /queries/{name}/parameters:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    patch:
      operationId: set
      summary: Give some parameters new values, together and between two packets
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Values" }
      responses:
        "204": { description: They are in force }
        default: { $ref: "#/components/responses/Problem" }
  /queries/{name}/plan:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    get:
      operationId: explain
      summary: What each node of the query does
      responses:
        "200":
          description: The plan
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Plan" }
        default: { $ref: "#/components/responses/Problem" }
  /queries/{name}/peek:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    get:
      operationId: peek
      summary: The rows that the query would give if its open windows closed now
      responses:
        "200":
          description: An object for each row, with a member for each column
          content:
            application/json:
              schema: { type: array, items: { type: object } }
        default: { $ref: "#/components/responses/Problem" }
  /queries/{name}/peek.csv:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    get:
      operationId: peekAsCsv
      summary: The same as CSV
      responses:
        "200":
          description: A header, and a line for each row
          content:
            text/csv:
              schema: { type: string }
        default: { $ref: "#/components/responses/Problem" }
  /queries/{name}/rows:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    get:
      operationId: watch
      summary: The query's rows, as server-sent events
      parameters:
        - name: from
          in: query
          description: "`start`, a position, or a time such as 2027-01-04T12:00:00Z. By default, the next row."
          schema: { type: string }
        - name: Last-Event-ID
          in: header
          description: The position at which to go on. It takes the place of `from`.
          schema: { type: string }
      responses:
        "200":
          description: >
            Each row is a message with a JSON object as its data, and the position of the next row as its id.
            The event `gap` says that rows are gone. The last event is `end`, or `failure` if the query has failed.
            The data of `gap` and `failure` is a Problem.
          content:
            text/event-stream:
              schema: { type: string }
        default: { $ref: "#/components/responses/Problem" }
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: From the state directory's file `token` or, for GET alone, `token-read-only`
  parameters:
    Name: { name: name, in: path, required: true, description: In any case, schema: { type: string } }
  responses:
    Problem:
      description: >
        400 for a wrong query, value or request, 401 without a token, 403 for a change with the read-only token or a
        foreign Host or Origin, 404 for an unknown query, 413 for too large a body, and 500 if the server could not do it
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Problem" }
    Statistics:
      description: The object of `tapscope stats --format json`, whose further members the manual lists
      content:
        application/json:
          schema:
            type: object
            properties:
              packets: { type: integer, format: int64 }
              bytes: { type: integer, format: int64 }
              kernel_drops: { type: integer, format: int64 }
              ring_drops: { type: integer, format: int64 }
              late: { type: integer, format: int64 }
              shed: { type: integer, format: int64 }
              ring_fill: { type: number }
              nodes: { type: array, items: { type: object } }
              queries: { type: array, items: { $ref: "#/components/schemas/Query" } }
  schemas:
    Problem:
      type: object
      properties:
        error: { type: string, description: "The cause and the remedy, with the place in a query" }
    Mistake:
      type: object
      nullable: true
      description: Its place counts code points, from 1, and is null if it has none in the script
      properties:
        message: { type: string }
        line: { type: integer, nullable: true }
        column: { type: integer, nullable: true }
        length: { type: integer, nullable: true }
    Plan:
      type: object
      properties:
        name: { type: string }
        schema: { type: array, items: { type: object }, description: As that of a Query }
        nodes:
          type: array
          description: Each after those that it reads
          items:
            type: object
            properties:
              name: { type: string }
              level: { type: string, enum: [low, high] }
              text: { type: string, description: As `tapscope explain` has it }
    Word:
      type: object
      properties:
        name: { type: string }
        kind: { type: string, enum: [keyword, function, stream, column] }
        stream: { type: string, description: That of a column; empty for the fields of packets }
        description: { type: string }
    ReadyQuery:
      type: object
      properties:
        name: { type: string }
        purpose: { type: string }
        text: { type: string }
    Values:
      type: object
      description: By the names of parameters
      additionalProperties:
        oneOf: [{ type: string }, { type: number }, { type: boolean }]
    Query:
      type: object
      properties:
        name: { type: string }
        state: { type: string, enum: [running, ended, failed] }
        failure: { type: string, nullable: true }
        text: { type: string }
        schema:
          type: array
          items:
            type: object
            properties:
              name: { type: string }
              type: { type: string }
              nullable: { type: boolean }
              ordering: { type: string }
        parameters: { type: object, additionalProperties: { type: string } }
        shape:
          type: object
          nullable: true
          description: >-
            Positions in the schema: time_column (or -1), keys and measures. 1 in the time column stands for
            unit_nanos since 1970, and its value changes every window_nanos.
        reads: { type: array, items: { type: string } }
        consumers: { type: array, items: { type: string } }
        memory_bytes: { type: integer, format: int64 }
        memory_limit_bytes: { type: integer, format: int64 }
        first_position: { type: integer, format: int64 }
        next_position: { type: integer, format: int64 }
        journal_bytes: { type: integer, format: int64 }
        journal_quota_bytes: { type: integer, format: int64 }
        journal_retention_seconds: { type: integer, format: int64 }
        journal_trouble: { type: string, nullable: true }
        subscribers: { type: integer }
        subscriber_drops: { type: integer, format: int64 }
        sinks:
          type: array
          items:
            type: object
            properties:
              sink: { type: string, description: The text that declares it }
              position: { type: integer, format: int64 }
              behind: { type: integer, format: int64, description: Rows that wait for it }
              lost: { type: integer, format: int64 }
              trouble: { type: string, nullable: true }
