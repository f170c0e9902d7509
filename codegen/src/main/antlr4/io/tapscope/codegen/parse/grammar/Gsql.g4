grammar Gsql;

options { caseInsensitive = true; }

script     : ';'* (statement (';'+ statement?)*)? EOF ;
statement  : (defineBlock | paramBlock)* (query | WATCHLIST FIELDS? fields) ;
defineBlock: DEFINE '{' (option (';' option?)*)? '}' ;
option     : name '='? (value=(STRING | INTEGER | BAD_NUMBER | TRUE | FALSE) | bare=name) ;
paramBlock : PARAM '{' (parameter (';' parameter?)*)? '}' ;
parameter  : name type=name ('=' minus='-'? value=(STRING | INTEGER | DECIMAL | TRUE | FALSE))? ;

condition : expression EOF ;

schema    : ';'* (feed ';'*)* EOF ;
feed      : kind=NAME title=name ('(' parents+=name (',' parents+=name)* ')')? fields ;
fields    : '{' (field (';' field?)*)? '}' ;
field     : type=name title=name accessor=name? ('(' attributes ')' | '{' attributes '}')? ;
attributes: attribute (',' attribute)* ;
attribute : words+=name+ (number=(INTEGER | DECIMAL) | '(' (number=(INTEGER | DECIMAL) | group+=name (',' group+=name)*) ')')? ;

query
    : (WITH view (',' view)*)?
      member (union member)*
      (ORDER BY orderItem (',' orderItem)*)?
      (LIMIT limit=INTEGER (OFFSET offset=INTEGER)?)?
    ;

union  : UNION (ALL | DISTINCT)? ;
member : select | merge | streaming? '(' query ')' ;
merge  : MERGE term (':' term)+ (SLACK slack=(INTEGER | DECIMAL | PARAMETER))? FROM source (',' source)+ ;

select
    : SELECT (DISTINCT? streaming '(' selectList ')' | DISTINCT? streaming selectList | selectList)
      (JOIN_KIND | FILTER_JOIN '(' order=name ',' width=term ')')?
      FROM source join*
      (WHERE where=expression)?
      (GROUP BY groupItem (',' groupItem)*
        ((':' variables+=name (',' variables+=name)*)? SUCH THAT suchThat+=expression (',' suchThat+=expression)*)?)?
      (SUPERGROUP BY? supergroup+=expression (',' supergroup+=expression)*)?
      (HAVING having=expression)?
      (CLEANING_WHEN cleaningWhen=expression)?
      (CLEANING_BY cleaningBy=expression)?
      (CLOSING_WHEN closingWhen=expression)?
    ;

view       : name AS '(' query ')' ;
streaming  : ISTREAM | DSTREAM | RSTREAM ;
selectList : DISTINCT? selectItem (',' selectItem)* ;
selectItem : (qualifier=name '.')? star='*' | expression alias? ;
orderItem  : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;
alias      : AS name | word ;

groupItem
    : (ROLLUP | CUBE) '(' keys (',' keys)* ')'
    | (GROUPING SETS | GROUPING_SETS) '(' groupItem (',' groupItem)* ')'
    | '[' arguments ']' AS name
    | keys
    ;
keys : '(' ')' | '(' key (',' key)+ ')' | key ;
key  : expression (AS name)? ;

join
    : ',' source
    | (INNER | CROSS | side=(LEFT | RIGHT | FULL) OUTER? | LEFT? test=(SEMI | ANTI))? JOIN source
      (ON expression | USING '(' name (',' name)* ')')?
    ;

source
    : ( streaming? '(' query ')'
      | function=name '(' (source (',' expression)* | query) ')'
      | file=STRING
      | path+=name ('/' path+=name)+
      | ((quotedInterface=STRING | plainInterface=name | '[' set=name ']') '.')? stream=name
      ) (alias window? | window alias?)?
    ;

window
    : '[' (PARTITION BY arguments)?
      (NOW | (RANGE | ROWS) UNBOUNDED | RANGE range=duration | ROWS rows=(INTEGER | DECIMAL | PARAMETER))
      (SLIDE slide=duration)? (UNTIL expression (SLIDE lastSlide=duration)?)? ']'
    ;
duration : amount=(INTEGER | DECIMAL | PARAMETER) unit=NAME? ;

expression : conjunction (OR conjunction)* ;
conjunction: negation (AND negation)* ;
negation   : NOT negation | predicate ;
predicate
    : left=term
      ( comparison=('=' | '==' | '<>' | '!=' | '<' | '<=' | '>' | '>=') right=term
      | IS NOT? NULL
      | NOT? ( BETWEEN right=term AND high=term
             | like=(LIKE | ILIKE) right=term
             | IN ('(' arguments ')' | '[' arguments ']' | network=(STRING | PARAMETER))
             )
      )?
    ;

// Unlike in C, the bit operators bind tighter than comparisons, so "flags & 2 = 2" tests a bit.
term
    : primary
    | operator=('+' | '-' | '!' | '~') term
    | term operator=('*' | '/' | '%') term
    | term operator=('+' | '-') term
    | term operator=('<<' | '>>') term
    | term operator='&' term
    | term operator='^' term
    | term operator=('|' | '||') term
    ;

primary
    : value=(INTEGER | DECIMAL | STRING | TYPED_STRING | TRUE | FALSE | NULL | PARAMETER | OPTION)  # atom
    | '(' expression ')'                                                                            # parenthesized
    | CASE subject=expression? (WHEN when+=expression THEN then+=expression)+
      (ELSE otherwise=expression)? END                                                              # case
    | CAST '(' expression AS name ')'                                                               # cast
    | name ( '(' (star='*' | DISTINCT? arguments)? ')' (FILTER '(' WHERE filter=expression ')')? over?
           | '[' arguments ']' )                                                                    # call
    | SUPER_NAME '(' (star='*' | arguments)? ')'                                                    # superaggregate
    | (name '.')? PROPERTY                                                                          # property
    | name ('.' name)*                                                                              # column
    ;

over      : OVER '(' (PARTITION BY arguments)? (ORDER BY order=term ASC? (WITHIN within=term)?)? ')' ;
arguments : expression (',' expression)* ;

// The words that start a join are names too, but need AS to be an alias.
name : word | INNER | CROSS | LEFT | RIGHT | FULL | OUTER | SEMI | ANTI ;
word
    : NAME | QUOTED_NAME | DEFINE | PARAM | FILTER | OFFSET | ASC | DESC | NULLS | FIRST | LAST | END | ALL | FIELDS
    | GROUPING | PARTITION | SETS | SLACK | THAT | WATCHLIST | WITHIN
    | DSTREAM | ISTREAM | NOW | RANGE | ROWS | RSTREAM | SLIDE | UNBOUNDED | UNTIL
    ;

ALL: 'all'; AND: 'and'; ANTI: 'anti'; AS: 'as'; ASC: 'asc'; BETWEEN: 'between'; BY: 'by'; CASE: 'case'; CAST: 'cast';
CLEANING_BY: 'cleaning_by'; CLEANING_WHEN: 'cleaning_when'; CLOSING_WHEN: 'closing_when'; CROSS: 'cross';
CUBE: 'cube'; DEFINE: 'define'; DESC: 'desc'; DISTINCT: 'distinct'; ELSE: 'else'; END: 'end'; FALSE: 'false';
FIELDS: 'fields'; FILTER: 'filter'; FILTER_JOIN: 'filter_join'; FIRST: 'first'; FROM: 'from'; FULL: 'full';
GROUP: 'group'; GROUPING: 'grouping'; GROUPING_SETS: 'grouping_sets'; HAVING: 'having'; ILIKE: 'ilike'; IN: 'in';
INNER: 'inner'; IS: 'is'; JOIN: 'join'; LAST: 'last'; LEFT: 'left'; LIKE: 'like'; LIMIT: 'limit'; MERGE: 'merge';
NOT: 'not'; NULL: 'null'; NULLS: 'nulls'; OFFSET: 'offset'; ON: 'on'; OR: 'or'; ORDER: 'order'; OUTER: 'outer';
OVER: 'over'; PARAM: 'param'; PARTITION: 'partition'; RIGHT: 'right'; ROLLUP: 'rollup'; SELECT: 'select';
SEMI: 'semi'; SETS: 'sets'; SLACK: 'slack'; SUCH: 'such'; SUPERGROUP: 'supergroup'; THAT: 'that'; THEN: 'then';
TRUE: 'true'; UNION: 'union'; USING: 'using'; WATCHLIST: 'watchlist'; WHEN: 'when'; WHERE: 'where'; WITH: 'with';
WITHIN: 'within';

DSTREAM: 'dstream'; ISTREAM: 'istream'; NOW: 'now'; RANGE: 'range'; ROWS: 'rows'; RSTREAM: 'rstream'; SLIDE: 'slide';
UNBOUNDED: 'unbounded'; UNTIL: 'until';

JOIN_KIND : ('inner' | 'outer' | 'left_outer' | 'right_outer' | 'semi' | 'anti' | 'watchlist') '_join' ;

// Words of SQL that have no meaning here. Were they names, they would pass as aliases.
UNSUPPORTED : 'natural' | 'intersect' | 'except' | 'asof' ;

TYPED_STRING : ('hex' | 'lhex' | 'ip_val' | 'ipv6_val' | 'x') STRING ;
STRING       : '\'' (~['\r\n] | '\'\'')* '\'' ;
BARE_ADDRESS : DIGITS '.' DIGITS '.' DIGITS '.' DIGITS ('/' DIGITS)? ;
INTEGER      : (DIGITS | '0x' [0-9a-f]+) ('ul' | 'ull')? ;
DECIMAL      : (DIGITS '.' DIGITS? | '.' DIGITS) EXPONENT? | DIGITS EXPONENT ;
NAME         : [a-z_] [a-z0-9_]* ;
SUPER_NAME   : ('count' | 'count_distinct' | 'sum' | 'min' | 'max') '$' ;
BAD_NUMBER   : DIGITS NAME ;
QUOTED_NAME  : '"' (~["\r\n] | '""')+ '"' ;
EMPTY_NAME   : '""' ;
PARAMETER    : '$' NAME ;
OPTION       : '#' NAME ;
PROPERTY     : '@' NAME ;
COMMENT      : (('--' | '//') ~[\r\n]* | '/*' .*? '*/') -> skip ;

// With the byte-order mark, and the spaces that come along when text is copied from a page.
SPACE        : [ \t\r\n\f\u00a0\u2007\u200b\u202f\ufeff]+ -> skip ;
UNKNOWN      : . ;

fragment DIGITS   : [0-9]+ ;
fragment EXPONENT : 'e' [+-]? DIGITS ;
