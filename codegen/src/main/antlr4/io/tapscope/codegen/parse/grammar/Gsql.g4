grammar Gsql;

options { caseInsensitive = true; }

script     : ';'* (statement (';'+ statement?)*)? EOF ;
statement  : (defineBlock | paramBlock)* query ;
defineBlock: DEFINE '{' (option (';' option?)*)? '}' ;
option     : name '='? (value=(STRING | INTEGER) | word=name) ;
paramBlock : PARAM '{' (parameter (';' parameter?)*)? '}' ;
parameter  : name type=name ('=' minus='-'? value=(STRING | INTEGER | DECIMAL | TRUE | FALSE))? ;

query
    : (WITH view (',' view)*)?
      SELECT DISTINCT? selectItem (',' selectItem)*
      FROM source
      (WHERE where=expression)?
      (GROUP BY groupItem (',' groupItem)*)?
      (HAVING having=expression)?
      (ORDER BY orderItem (',' orderItem)*)?
      (LIMIT limit=INTEGER (OFFSET offset=INTEGER)?)?
    ;

view       : name AS '(' query ')' ;
selectItem : (qualifier=name '.')? star='*' | expression (AS? alias=name)? ;
groupItem  : expression (AS name)? ;
orderItem  : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;
source
    : ( '(' query ')'
      | function=name '(' stream=name ')'
      | ((quotedInterface=STRING | plainInterface=name | '[' set=name ']') '.')? stream=name
      ) (AS? alias=name)?
    ;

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
    | name ( '(' (star='*' | DISTINCT? arguments)? ')' (FILTER '(' WHERE filter=expression ')')?
           | '[' arguments ']' )                                                                    # call
    | (name '.')? PROPERTY                                                                          # property
    | name ('.' name)*                                                                              # column
    ;

arguments : expression (',' expression)* ;
name      : NAME | QUOTED_NAME | DEFINE | PARAM | FILTER | OFFSET | ASC | DESC | NULLS | FIRST | LAST | END ;

AND: 'and'; AS: 'as'; ASC: 'asc'; BETWEEN: 'between'; BY: 'by'; CASE: 'case'; CAST: 'cast'; DEFINE: 'define';
DESC: 'desc'; DISTINCT: 'distinct'; ELSE: 'else'; END: 'end'; FALSE: 'false'; FILTER: 'filter'; FIRST: 'first';
FROM: 'from'; GROUP: 'group'; HAVING: 'having'; ILIKE: 'ilike'; IN: 'in'; IS: 'is'; LAST: 'last'; LIKE: 'like';
LIMIT: 'limit'; NOT: 'not'; NULL: 'null'; NULLS: 'nulls'; OFFSET: 'offset'; OR: 'or'; ORDER: 'order'; PARAM: 'param';
SELECT: 'select'; THEN: 'then'; TRUE: 'true'; WHEN: 'when'; WHERE: 'where'; WITH: 'with';

// Words of SQL and of Gigascope that have no meaning here. Were they names, they would pass as aliases.
UNSUPPORTED
    : 'join' | 'on' | 'union' | 'merge' | 'over' | 'such' | 'supergroup' | 'cleaning_when' | 'cleaning_by'
    | 'closing_when' | ('inner' | 'outer' | 'left_outer' | 'right_outer' | 'filter' | 'watchlist') '_join'
    ;

TYPED_STRING : ('hex' | 'lhex' | 'ip_val' | 'ipv6_val' | 'x') STRING ;
STRING       : '\'' (~['\r\n] | '\'\'')* '\'' ;
BARE_ADDRESS : DIGITS '.' DIGITS '.' DIGITS '.' DIGITS ('/' DIGITS)? ;
INTEGER      : (DIGITS | '0x' [0-9a-f]+) ('ul' | 'ull')? ;
DECIMAL      : (DIGITS '.' DIGITS? | '.' DIGITS) EXPONENT? | DIGITS EXPONENT ;
NAME         : [a-z_] [a-z0-9_]* ;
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
