// Items come in any order, and a few common mistakes parse, so that the checker can explain them.
grammar Caos;

@lexer::members {
private static final java.util.regex.Pattern KIND_FOLLOWS = java.util.regex.Pattern.compile("\\s+\\w+\\s*[{/#]");
private static final int LOOKAHEAD = 256;

/** The agents' words are reserved only from the first `agent NAME {` on. */
private boolean hasAgents;

private boolean declaresAgent() {
    int next = _input.index();
    hasAgents |= KIND_FOLLOWS.matcher(_input.getText(org.antlr.v4.runtime.misc.Interval.of(next, next + LOOKAHEAD))).lookingAt();
    return hasAgents;
}
}

@parser::members {
private final java.util.Set<String> enums = new java.util.HashSet<>();

/** As in C, {@code (a) - b} is a cast only if {@code a} names a type. */
private boolean castFollows() {
    return _input.LA(2) != ID
        || _input.LA(4) != PLUS && _input.LA(4) != MINUS
        || enums.contains(_input.LT(2).getText());
}

/** For words that have a meaning in one place, and are free as names. */
private boolean follows(String word) {
    return _input.LT(1).getText().equals(word);
}

private boolean comesSecond(String word) {
    return _input.LT(2).getText().equals(word);
}
}

program : item* EOF ;

item
    : ENUM name=ID '{' coloured (',' coloured)* ','? '}' ';'? { enums.add($name.text); }  # enumeration
    | 'const' type declarator (',' declarator)* ';'                                # constants
    | {follows("global")}? ID variables                                            # globals
    | 'param' STRING? type ID '=' expression ';'                                   # parameter
    | 'param' STRING? type ID dimension+ ';'                                       # dataset
    | 'extern' type ID '(' (prototypeArgument (',' prototypeArgument)*)? ')' ';'   # extern
    | type ID '(' (argument (',' argument)*)? ')' block                            # function
    | 'timesteps' expression ';'                                                   # length
    | 'grid' ({follows("hex")}? hex=ID)? ':'? axis (',' axis)* ';'                 # grid
    | 'cell' '{' variables* '}' ';'?                                               # cell
    | AGENT coloured '{' variables* '}' ';'?                                       # agent
    | 'let' type ID '=' expression ';'                                             # let
    | 'init' ('[' edges+=ID ('^' edges+=ID)* ']' | pick)? block                    # init
    | {comesSecond("global")}? op=('init' | 'behaviour' | 'behavior') ID kind=ID? block  # global
    | ('behaviour' | 'behavior') (ID ID?)? block                                   # behaviour
    | ('observe' | all='observeall') ID? '(' STRING ',' test ')' key? '{' entry+ '}'   # observer
    | 'until' '(' test ')' STRING? ';'                                             # until
    | {follows("show")}? ID '(' expression ')' ';'                                 # show
    ;

type : 'bool' | INT_TYPE | 'float' | 'double' | 'dir' | ID ;

coloured : ID COLOUR? ;

pick : {follows("pick")}? ID '(' operand ('|' test)? ')' ;

argument : type ID ;

prototypeArgument : type ID? ;

axis : name=ID ':' expression ('..' expression)? ':' lower=ID '<.>' upper=ID ':' boundary=('static' | 'cyclic' | ID) ;

entry : type STRING '=' expression ';' ;

key : {follows("by")}? ID '(' type STRING '=' expression ')' ;

variables : type declarator (',' declarator)* ';' ;

declarator : ID dimension* ('=' (value=expression | elements))? ;

dimension : '[' expression? ']' ;

elements : '[' element (',' element)* ','? ']' | '{' element (',' element)* ','? '}' ;

element : expression | elements ;

block : '{' statement* '}' ;

statement
    : block                                                                        # nested
    | fixed='const'? variables                                                     # declare
    | reference op=('=' | '+=' | '-=' | '*=' | '/=' | '%=' | '&=' | '|=' | '^=' | '<<=' | '>>=') expression ';'  # assign
    | (reference op=('++' | '--') | op=('++' | '--') reference) ';'                # step
    | (IF | chance='with') '(' test ')' statement ('else' statement)?              # branch
    | 'switch' '(' expression ')' '{' switchCase* ('default' ':' caseBody)? '}'    # switch
    | ('foreach' | one='forone') '(' binding ('|' test)? ')' statement             # loop
    | {follows("while")}? ID '(' test ')' statement                                # repeat
    | {follows("break")}? ID ';'                                                   # leave
    | op=(MOVE | CLAIM) expression ';'                                             # move
    | DIE ID? ';'                                                                  # die
    | SPAWN ID (block | ';')                                                       # spawn
    | 'return' expression ';'                                                      # return
    | ';'                                                                          # empty
    ;

switchCase : 'case' operand (',' operand)* ('|' test)? ':' caseBody ;

caseBody : statement+ ;

binding : type ID 'in' ('[' expression (',' expression)* ']' | operand ('..' operand)?) ;

test : expression (mistake='=' expression)? ;

expression
    : operand                                                                      # plain
    | expression op='|' expression                                                 # logical
    | expression op='&&' expression                                                # logical
    | expression op='||' expression                                                # logical
    | <assoc=right> expression '?' expression ':' expression                       # ternary
    ;

// What binds tighter than `|`, and so may stand before a guard.
operand
    : unary                                                                        # simple
    | operand op=('*' | '/' | '%') operand                                         # infix
    | operand op=(PLUS | MINUS) operand                                            # infix
    | operand op=('<<' | '>>') operand                                             # infix
    | operand op=('<' | '<=' | '>' | '>=') operand                                 # infix
    | operand op=('==' | '!=') operand                                             # infix
    | operand op='&' operand                                                       # infix
    | operand op='^' operand                                                       # infix
    ;

unary
    : {castFollows()}? '(' type ')' unary                                          # cast
    | '(' expression ')'                                                           # group
    | op=(MINUS | PLUS | '!' | '~') unary                                          # prefix
    | (INTEGER | DECIMAL | 'true' | 'false' | '.' | 'timesteps')                   # literal
    | COLOUR                                                                       # colour
    | 'choose' '(' binding ')'                                                     # choose
    | name=(ID | 'dir') '(' (expression (',' expression)*)? ')'                    # call
    | reference                                                                    # read
    ;

reference : name=ID ('.' member=ID)? ('[' expression ']')* ;

ENUM : 'enum' ;
AGENT : 'agent' {declaresAgent()}? ;
MOVE : 'move' {hasAgents}? ;
CLAIM : 'claim' {hasAgents}? ;
DIE : 'die' {hasAgents}? ;
SPAWN : 'spawn' {hasAgents}? ;
IF : 'if' ;
INT_TYPE : 'int' ;
PLUS : '+' ;
MINUS : '-' ;

ID : [a-zA-Z_] [a-zA-Z_0-9]* ;
INTEGER : DIGITS | '0' [xX] [0-9a-fA-F]+ ;
DECIMAL
    : (DIGITS? '.' DIGITS EXPONENT? | DIGITS '.'? EXPONENT) [fF]?
    | DIGITS '.'? [fF]
    | DIGITS '.' {_input.LA(1) != '.'}?
    ;
STRING : '"' (~["\\\r\n] | '\\' ["\\])* '"' ;
COLOUR : '#' [0-9a-fA-F]+ {!Character.isLetter(_input.LA(1))}? ;
SPACE : [ \t\r\n\f]+ -> skip ;
LINE_COMMENT : '//' ~[\r\n]* -> skip ;
BLOCK_COMMENT : '/*' .*? '*/' -> skip ;

fragment DIGITS : [0-9]+ ;
fragment EXPONENT : [eE] [+-]? DIGITS ;
