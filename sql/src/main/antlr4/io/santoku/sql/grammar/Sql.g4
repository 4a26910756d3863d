// The SQL of Tarantool 2.6, and tables over keys.
//
// No choice here looks more than a few tokens ahead. So parsing takes linear time, and what ANTLR
// remembers of its choices is bounded by the grammar, whatever it is given to parse.
grammar Sql;

options { caseInsensitive = true; }

tokens {
  // Keywords, which Keywords makes out of WORDs. ABORT stays first and WITH last.
  ABORT, ACTION, ADD, AFTER, ALL, ALTER, AND, AS, ASC, AUTOINCREMENT, BEFORE, BEGIN, BETWEEN,
  BINARY, BOOL, BOOLEAN, BOTH, BY, CASCADE, CASE, CAST, CHAR, CHARACTER, CHECK, COLLATE, COLUMN,
  COMMIT, CONFLICT, CONSTRAINT, CREATE, CROSS, DATABASE, DEFAULT, DEFERRABLE, DEFERRED, DELETE, DESC,
  DISABLE, DISTINCT, DOUBLE, DROP, EACH, ELSE, ENABLE, END, ENGINE, ESCAPE, EXCEPT, EXISTS, EXPLAIN,
  FAIL, FALSE, FOR, FOREIGN, FROM, FULL, GROUP, HAVING, IF, IGNORE, IMMEDIATE, IN, INDEX, INDEXED,
  INITIALLY, INNER, INSERT, INSTEAD, INT, INTEGER, INTERSECT, INTO, IS, JOIN, KEY, KEYS, LEADING,
  LEFT, LIKE, LIMIT, MATCH, NATURAL, NO, NOT, NULL, NUMBER, OF, OFFSET, ON, OR, ORDER, OUTER, OVER,
  PARTIAL, PLAN, PRAGMA, PRIMARY, QUERY, RAISE, RECURSIVE, REFERENCES, REGEXP, RELEASE, RENAME,
  REPLACE, RESTRICT, RIGHT, ROLLBACK, ROW, SAVEPOINT, SCALAR, SELECT, SESSION, SET, SIMPLE,
  SMALLINT, START, STRING, TABLE, TEXT, THEN, TO, TRAILING, TRANSACTION, TRIGGER, TRIM, TRUE,
  TRUNCATE, UNION, UNIQUE, UNKNOWN, UNSIGNED, UPDATE, USING, VALUES, VARBINARY, VARCHAR, VIEW, WHEN,
  WHERE, WITH,
  // A word that is reserved and has no use.
  RESERVED,
  // Nothing but literals in parentheses, which Tokens folds: after VALUES, and after IN.
  LITERAL_ROWS, LITERAL_LIST
}

wholeStatement : (EXPLAIN (QUERY PLAN)?)? statement ';'? EOF ;
wholeExpression : expression EOF ;

statement : dataStatement | control | definition ;
dataStatement : commonTables? (compound | insert | update | delete) ;

control
  : START TRANSACTION
  | COMMIT
  | ROLLBACK (TO SAVEPOINT? name)?
  | SAVEPOINT name
  | RELEASE SAVEPOINT? name
  | SET SESSION name '=' literal
  ;

// Queries

query : commonTables? compound ;
commonTables : WITH RECURSIVE? commonTable (',' commonTable)* ;
commonTable : name names? AS '(' query ')' ;
compound : select (setOperator select)* ;
setOperator : UNION ALL? | INTERSECT | EXCEPT ;

select
  : SELECT (DISTINCT | ALL)? output (',' output)* (FROM sources)? where?
    (GROUP BY expressions)? (HAVING expression)? orderBy? limit?
  | VALUES row (',' row)*
  ;

row : LITERAL_ROWS | '(' expressions ')' ;
output : (name '.')? '*' | expression alias? ;
alias : AS name | plainName | softKeyword | RAISE | QUOTED_STRING ;
where : WHERE expression ;
orderBy : ORDER BY ordering (',' ordering)* ;
ordering : expression (ASC | DESC)? ;
limit : LIMIT expression ((OFFSET | ',') expression)? ;

sources : source (joiner source)* ;
joiner : ',' | (joinKeyword (joinWord joinWord?)?)? JOIN ;
joinKeyword : CROSS | INNER | LEFT | NATURAL | OUTER | RIGHT ;
joinWord : joinKeyword | name ;

source
  : (name callArguments? alias? indexing? | '(' (query | sources) ')' alias?)
    (ON expression)? (USING names)?
  ;

callArguments : '(' expressions? ')' ;
indexing : INDEXED BY name | NOT INDEXED ;

// Changes

insert : (INSERT (OR resolution)? | REPLACE) INTO target names? (query | DEFAULT VALUES) ;
update : UPDATE (OR resolution)? target indexing? SET assignment (',' assignment)* where? ;
delete : DELETE FROM target indexing? where? ;
target : name ('.' name)? ;
assignment : (name | names) '=' expression ;
resolution : ABORT | FAIL | IGNORE | REPLACE | ROLLBACK ;

// Expressions. They are flat, so that a long one is not deep; Precedence gives them their shape.

expression : prefix* primary (infix prefix* primary | suffix)* ;
expressions : expression (',' expression)* ;
prefix : NOT | '-' | '+' | '~' ;

infix
  : OR | AND | ESCAPE | NOT? (LIKE | MATCH | REGEXP | BETWEEN)
  | '=' | NOT_EQUAL | '<' | '<=' | '>' | '>='
  | '&' | '|' | '<<' | '>>' | '+' | '-' | '*' | '/' | '%' | '||'
  ;

suffix
  : IS NOT? NULL
  | COLLATE (name | softKeyword)
  | NOT? IN (LITERAL_LIST | '(' (query | expressions)? ')' | name callArguments?)
  ;

primary
  : literal                                                               # constant
  | PARAMETER                                                             # parameter
  | RAISE '(' (IGNORE | (ABORT | FAIL | ROLLBACK) ',' QUOTED_STRING) ')'  # raise
  | (name ('.' name)? | softKeyword)                                      # column
  | functionName '(' ('*' | (DISTINCT | ALL)? expressions?) ')'           # call
  | '(' expressions ')'                                                   # parentheses
  | EXISTS? '(' query ')'                                                 # subquery
  | CASE operand=expression? branch+ (ELSE otherwise=expression)? END     # choice
  | CAST '(' expression AS type ')'                                       # cast
  | TRIM '(' (side=(BOTH | LEADING | TRAILING) characters=expression? FROM string=expression
    | first=expression (FROM string=expression)?) ')'                     # trim
  ;

branch : WHEN expression THEN expression ;
literal : NULL | UNKNOWN | TRUE | FALSE | DIGITS | HEX | REAL | QUOTED_STRING | BLOB ;

type
  : BOOL | BOOLEAN | DOUBLE | INT | INTEGER | NUMBER | SCALAR | STRING | TEXT | UNSIGNED | VARBINARY
  | VARCHAR '(' DIGITS ')'
  ;

// Definitions

definition
  : CREATE TABLE ifNotExists? name '(' tableElement (',' tableElement)* ')'
    (WITH ENGINE '=' engine=QUOTED_STRING)?
    // The word is SHARD, which is no keyword.
    (WITH WORD KEY names)? overKeys?                                      # createTable
  | CREATE UNIQUE? INDEX ifNotExists? name ON name keyParts               # createIndex
  | CREATE VIEW ifNotExists? name names? AS query                         # createView
  | CREATE TRIGGER ifNotExists? name (BEFORE | AFTER | INSTEAD OF)?
    (INSERT | DELETE | UPDATE (OF columns+=name (',' columns+=name)*)?) ON table=name
    (FOR EACH ROW)? (WHEN expression)? BEGIN (dataStatement ';')+ END     # createTrigger
  | DROP (TABLE | VIEW | TRIGGER) ifExists? name                          # drop
  | DROP INDEX ifExists? name ON name                                     # dropIndex
  | TRUNCATE TABLE name                                                   # truncate
  | ALTER TABLE name alteration                                           # alterTable
  | PRAGMA name ('(' name ('.' name)? ')')?                               # pragma
  ;

alteration
  : RENAME TO name
  | ADD CONSTRAINT name tableConstraint
  | ADD COLUMN? columnDefinition
  | DROP CONSTRAINT name
  | (ENABLE | DISABLE) CHECK CONSTRAINT name
  ;

ifExists : IF EXISTS ;
ifNotExists : IF NOT EXISTS ;
overKeys : OVER KEYS QUOTED_STRING (DATABASE DIGITS)? ;
tableElement : columnDefinition | (CONSTRAINT name)? tableConstraint ;
columnDefinition : name type columnOption* ;

columnOption
  : DEFAULT (('+' | '-')? literal | '(' expression ')')
  | NOT? NULL (ON CONFLICT resolution)?
  | COLLATE name
  | AUTOINCREMENT
  | deferral
  | (CONSTRAINT name)? (PRIMARY KEY (ASC | DESC)? | UNIQUE | check | reference)
  ;

tableConstraint
  : (PRIMARY KEY | UNIQUE) keyParts
  | check
  | FOREIGN KEY names reference deferral?
  ;

keyParts : '(' keyPart (',' keyPart)* ')' ;
keyPart : expression (ASC | DESC)? AUTOINCREMENT? ;
check : CHECK '(' expression ')' ;

reference
  : REFERENCES name names? (MATCH matching=(SIMPLE | PARTIAL | FULL))?
    (ON (DELETE onDelete=referenceAction (ON UPDATE onUpdate=referenceAction)?
    | UPDATE onUpdate=referenceAction (ON DELETE onDelete=referenceAction)?))?
  ;

referenceAction : SET NULL | SET DEFAULT | CASCADE | RESTRICT | NO ACTION ;
deferral : NOT? DEFERRABLE (INITIALLY (DEFERRED | IMMEDIATE))? ;

// Names

names : '(' name (',' name)* ')' ;
name : plainName | INDEXED | RAISE ;
functionName : plainName | softKeyword | CHAR | INDEXED | MATCH ;

plainName
  : WORD | QUOTED_NAME | ABORT | ACTION | ADD | AFTER | BEFORE | CASCADE | CONFLICT | DATABASE
  | DEFERRED | DISABLE | ENABLE | ENGINE | FAIL | IGNORE | INITIALLY | INSTEAD | KEY | KEYS | NO
  | OFFSET | PLAN | QUERY | RESTRICT
  ;

// Reserved where something is given its name, but not in an expression.
softKeyword : BINARY | CHARACTER | END | IF | RELEASE | RENAME | REPLACE | SMALLINT ;

// Tokens. The lexer sees only ASCII: StatementText masks the rest.

SEMICOLON : ';' ;
COMMA : ',' ;
DOT : '.' ;
OPEN : '(' ;
CLOSE : ')' ;
EQUAL : '=' ;
DOUBLE_EQUAL : '==' -> type(EQUAL) ;
NOT_EQUAL : '<>' | '!=' ;
LESS : '<' ;
LESS_OR_EQUAL : '<=' ;
GREATER : '>' ;
GREATER_OR_EQUAL : '>=' ;
AMPERSAND : '&' ;
BAR : '|' ;
TILDE : '~' ;
SHIFT_LEFT : '<<' ;
SHIFT_RIGHT : '>>' ;
PLUS : '+' ;
MINUS : '-' ;
STAR : '*' ;
SLASH : '/' ;
PERCENT : '%' ;
CONCAT : '||' ;

DIGITS : [0-9]+ ;
HEX : '0x' [0-9a-f]+ ;
REAL : NUMERAL ;
BLOB : 'x\'' ([0-9a-f] [0-9a-f])* '\'' ;
QUOTED_STRING : OPEN_STRING '\'' ;
QUOTED_NAME : OPEN_NAME '"' ;
WORD : [a-z_] LETTER* ;
MISPLACED_NUMBER : '?' [0-9]+ | '#' [0-9] LETTER* ;
PARAMETER : '?' | [$:@#] LETTER+ ;

SPACE : [ \t-\r]+ -> skip ;
LINE_COMMENT : '--' ~'\n'* -> skip ;
BLOCK_COMMENT : '/*' .*? ('*/' | EOF) -> skip ;

UNRECOGNIZED : NUMERAL LETTER+ | 'x\'' ~'\''* '\''? | OPEN_STRING | OPEN_NAME | . ;

fragment LETTER : [a-z0-9_$] ;
fragment NUMERAL : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ('e' [+-]? [0-9]+)? ;
fragment OPEN_STRING : '\'' (~'\'' | '\'\'')* ;
fragment OPEN_NAME : '"' (~'"' | '""')* ;
