"""The reader's patterns. Written by "npm run python-patterns" from assertions/reading."""

import re


def pattern(source: str, ignore_case: bool = False) -> re.Pattern[str]:
    """Compiles with JavaScript's meaning of word, digit and boundary."""
    return re.compile(source, re.ASCII | (re.IGNORECASE if ignore_case else re.NOFLAG))


THINKING_TAG = pattern("<(\\/?)think>")
LIST_ITEM = pattern("(?:^|\\n)([\u00b6\u2022]) ([^\\n]*)")
LIST_NUMBER = pattern("(^|\\n) ?(\\d{1,2})[.)] (?=[^\\n])")
QUESTION = pattern("\\b(?:What|Which|How|Is)\\b[^?\\n\\[]{0,160}\\?")
ANNOUNCES_CORRECTION = pattern("(?:\\b(?:corrections?|corrected|actually|i meant?|w?h?oops|oh|wait|(?:hold|hang) on|or rather|sorry|apolog(?:y|ies|i[sz]e)|my (?:mistake|bad|error)|(?:make|scratch) that|on (?:second thoughts?|reflection|closer \\w{1,12}|re-?[a-z]{1,10}ing)|but now|final answer|(?<!which )should be)\\b|\\bno[,:]|\\bedit:)", True)
DENIED_AFTER = pattern("^(?:(?:'s| is| was) (?:wrong|incorrect|a mistake|an error)|(?:'s not| is not| isn't| was not| wasn't| can't be) (?:right|correct|it\\b|the (?:answer|right|correct|last|latest|final|most recent)))|^ (?:is not|isn't) (?:clos|near|f[au]r|the [cnf])", True)
DENIED_BEFORE = pattern("(?:\\bnot|n't|\\bnever|\\bneither|\\bnor|\\bthan|instead of|as opposed to|no longer|\\bignore|\\bdisregard|\\b(?:cannot|can't|not) (?:tell|say|know|sure) (?:whether|if)) (?:think it(?: is|'s) )?(?:be |to |at |(?!until|but)[a-z]{1,12} (?:at|to) ){0,2}\\Z", True)
REPLACED_AFTER = pattern("^(?:, which)? (?:is|was|gets|got|has been) (?:then |later |now )?(?:replaced|superseded|overridden|overwritten|outdated|out of date|stale|obsolete)\\b", True)
REPLACED_BEFORE = pattern("(?:\\b(?:replac|supersed|overrid|overwrit)(?:e|es|ed|ing)|\\boverrode|\\boverwrote|\\bin place of|\u2190|<-) (?:(?:the|its) (?:\\w{1,12} ){0,3})?\\Z", True)
RETRACTED = pattern("^(?:\\W{1,6}(?:wait|no|hmm+|oh|oops|sorry|actually|but|however)){0,3}\\W{1,6}(?:(?:that|this|which)(?:(?:'s| is| was) (?:wrong|incorrect|a mistake|an error)|(?:'s not| is not| isn't| was not| wasn't| can't be) (?:right|correct|it\\b|the (?:answer|right|correct|last|latest|final|most recent)))|(?:scratch|ignore|disregard|forget) that(?! \\w)|never mind|wait,? no(?! ?\\w)(?!\\W{1,3}that(?:'s| is) (?:right|correct)))|^\\? no\\b(?! \\w)", True)
TENTATIVE = pattern("(?:\\b(?:could|might|may(?= (?:also|be|have|well)\\b)|maybe|perhaps|possibl[ey]|possibilit(?:y|ies)|either|whether|candidates?|can also|so is)\\b|\\balternative(?:ly,?|s?\\b))(?:(?!\\b(?:but|so)\\b)[^.,;!?\\n]){0,60}\\Z|(?:^|[^\\w ] ?| )or,?(?: (?:at|to|it is|it's|is it|else))* ?\\Z", True)
TENTATIVE_AFTER = pattern("^ (?:is (?:also |an? |another )?(?:possib|candidate|option)|(?:could|might|may) (?:also )?be)", True)
ADMITS_FAULT = pattern("(?<!\\bno )(?<!\\bnot )(?<!\\bany )(?<!nothing )(?<!rounding )\\b(?:wrong|incorrect(?:ly)?|mistakes?|errors?|typo|forgot|mis(?:calculated|read|counted)|correct(?:ions?|ed|ing)|(?:to|the|me) (?:correct|fix|revise|amend)|revised|instead)\\b|(?:^ |\\b(?:it|that|this|answer) )should (?:be|read|have)\\b|\\b(?:change|update|replace|fix|revise|amend)(?: (?:my|the) answer (?:to|for))?:? \\Z", True)
BUILDS_ON = pattern("\\b(?:from|using|with|like|see|as in|as for) \\Z", True)
GIVES_VALUE = pattern("(?:^,|\\b(?:is|are|be|been|to|get|gives?|reads?)|'s|[=:\u2248\u2192\u2014-])(?: (?:at|about|actually|approximately|really|now))*\\s{0,2}[-(\\[\\dA-Z\u221a]")
HAS_DIGIT = pattern("\\d")
ONLY_CHECKS = pattern("\\b(?:check|verify|confirm)\\b", True)
SENTENCE_GAP = pattern("[.!?] |\\n")
VALUE_BEFORE_ID = pattern("[\\d)\\]] for \\Z")
ENDS_LINE = pattern("^[ .)|]{0,4}(?:\\n|\\Z)")
MARKER = pattern("[\\[(<] ?(?:final )?answer[ :]{0,2}(?:for |to )?((?:q(?:uestion|uery)? ?[#-]?(?:q ?)?\\d{1,4}|count)|q ?id|q ?n|\\d{1,4})\\b ?[\\])>]?|(?:^|\\n)[-#>|\u2022\u00b6 ]{0,8}(?:final )?answer ((?:q(?:uestion|uery)? ?[#-]?(?:q ?)?\\d{1,4}|count))\\b|\\banswer (?:for |to )?((?:q(?:uestion|uery)? ?[#-]?(?:q ?)?\\d{1,4}|count))(?: ?[:=]| is\\b)|\\b((?:q(?:uestion|uery)? ?[#-]?(?:q ?)?\\d{1,4}|count)) (?:should (?:be|read|have been)|is (?:actually|really))\\b|\\bcorrect(?:ion|ed)[ :,-]{1,3}(?:for |to )?((?:q(?:uestion|uery)? ?[#-]?(?:q ?)?\\d{1,4}|count))(?: ?[:=]| is\\b)|(?:\\[ ?|(?:^|\\n)[-#>|\u2022\u00b6 ]{0,8})query ?(q? ?\\d{1,4})\\b ?\\]?|[\"'\\[<]((?:q(?:uestion|uery)? ?[#-]?(?:q ?)?\\d{1,4}|count))[\"'\\]>]|\\[[^\\[\\]\\d\\n]{1,20}?\\b(q\\d{1,4}|count) ?\\]|(?:^|\\n)[-#>|\u2022\u00b6 ]{0,8}(q(?:uestion|uery)? ?[#-]?(?:q ?)?\\d{1,4}|(?:total |final )?count|(?:number of )?language changes)(?: ?[:|\u2014\u2192]| - |(?<=0\\d) ?[=)]|(?<=0\\d) (?=[(\\[]))|\\b(q(?:uestion|uery)? ?[#-]?(?:q ?)?\\d{1,4})\\b", True)
MAY_HOLD_VALUE = pattern("^(?!.*(?::|\\bis|\\bare) ?\\Z).*\\w")
OPENS_WITH_VALUE = pattern("^[(\\[]?-?\\d[^a-z]*\\Z", True)
AFTER_A_WORDY_ONE = pattern("^ (?!(?:time|change|unit)\\b)[a-z]", True)
COUNTS_SOMETHING_ELSE = pattern("^ (?:languages|messages|news|blocks|sentences|phrases|questions|(?:\\w+ )?(?:per|each|in each))\\b", True)
IS_GROUPED = pattern("^[1-9]\\d{0,2}(?:,\\d{3}){1,5}(?:\\.\\d{1,60})?(?!\\d)\\Z")
NOT_AN_ANSWER = pattern("^(?:[ -]?(?:decimal|d\\.?p\\b|significant)|D\\b|\u00b0)", True)
NUMBER = pattern("[(\\[] ?-?[\\d.]{1,40}(?:, ?-?[\\d.]{1,40}){1,3} ?[)\\]]|(?<![\\w^])(?<!\\d\\.)(?<!\\w\\[)(?:((?<!\\))[+-]|)((?:(?:[1-9]\\d{0,2}(?:,\\d{3}){1,5}(?:\\.\\d{1,60})?(?!\\d)|\\d{1,40},\\d{1,2}(?!\\d|[,.]\\d)|(?:\\d{1,40}(?:\\.\\d{1,60})?|\\.\\d{1,60})(?:[eE][+-]?\\d{1,4})?)(?: ?\u00d7? ?\u221a(?:\\d{1,40}(?:\\.\\d{1,60})?|\\.\\d{1,60})(?:[eE][+-]?\\d{1,4})?)?|\u221a(?:\\d{1,40}(?:\\.\\d{1,60})?|\\.\\d{1,60})(?:[eE][+-]?\\d{1,4})?)(?: ?\\/ ?\u221a?(?:\\d{1,40}(?:\\.\\d{1,60})?|\\.\\d{1,60})(?:[eE][+-]?\\d{1,4})?)?)(?!\\d)|((?:(?:one|two|three|four|five|six|seven|eight|nine)|a) hundred(?: (?:and )?(?:(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:[- ](?:one|two|three|four|five|six|seven|eight|nine))?|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen)\\b)?|(?:(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:[- ](?:one|two|three|four|five|six|seven|eight|nine))?|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen)\\b))", True)
BARE = pattern("(?<![\\w.])[\u2248~]?[+-]?(?:\\d{1,40}(?:\\.\\d{1,60})?|\\.\\d{1,60})(?:e[+-]?\\d{1,4})?(?:\\/\\d{1,9})?(?:(?: ?[,;|] ?(?:and )?| and | )[\u2248~]?[+-]?(?:\\d{1,40}(?:\\.\\d{1,60})?|\\.\\d{1,60})(?:e[+-]?\\d{1,4})?(?:\\/\\d{1,9})?){1,8}", True)
BARE_SEPARATOR = pattern(" ?[,;|] ?(?:and )?| and | ", True)
BRACKETED = pattern("[(\\[<]([^()\\[\\]<>]{3,300})[)\\]>]")
CLOSING_STOP = pattern("\\. ?\\Z")
COORDINATE = pattern("^(?:.*[=\u2248:])?[ ~\"]*(?:approx(?:imately|\\.)? |about )?([+-]?) ?((?:(?:[1-9]\\d{0,2}(?:,\\d{3}){1,5}(?:\\.\\d{1,60})?(?!\\d)|\\d{1,40},\\d{1,2}(?!\\d|[,.]\\d)|(?:\\d{1,40}(?:\\.\\d{1,60})?|\\.\\d{1,60})(?:[eE][+-]?\\d{1,4})?)(?: ?\u00d7? ?\u221a(?:\\d{1,40}(?:\\.\\d{1,60})?|\\.\\d{1,60})(?:[eE][+-]?\\d{1,4})?)?|\u221a(?:\\d{1,40}(?:\\.\\d{1,60})?|\\.\\d{1,60})(?:[eE][+-]?\\d{1,4})?)(?: ?\\/ ?\u221a?(?:\\d{1,40}(?:\\.\\d{1,60})?|\\.\\d{1,60})(?:[eE][+-]?\\d{1,4})?)?)(?: ?(?:units?|[cmk]?m|u|met(?:er|re)s?))?(?: and)?[ \".\u2026|]*\\Z", True)
HAS_LABEL = pattern("[xyz]\"? ?[=:\u2248]", True)
LABELLED = pattern("(?<!\\w)([xyz])(?:[A-Z]\\d{0,3})?\"? ?[=:\u2248]((?:[^,;\\n()\\[\\]xyz]|(?<=\\d),(?=\\d)){1,80})", True)
LABELLED_IN_WORDS = pattern("\\b([xyz])(?:[- ]?(?:coord(?:inate)?|value|component|position))?(?: (?:of|for) (?:point )?[A-Z]{1,2}\\d{0,3})?(?: (?:is|was|of|equals)(?: (?:now|at|about))?:?|\"? ?[=:\u2248]| )\\s?(-?\\d{1,40}(?:\\.\\d{1,60})?)(?!\\d|[.,]\\d| ?[-+\u00d7/^=\u221a] ?[\\d(\u221a]|e-?\\d)", True)
LEADS_TO_BARE = pattern("(?:^|[^a-z ]|\\b(?:is|at|are|approximately|about)) ?\\Z", True)
LEADS_TO_RESULT = pattern("[=\u2248] ?\\Z")
SEMICOLON_LIST = pattern("(?<![\\d,.])\\d{1,40}(?:,\\d{1,60})?(?: ?; ?[+-]?\\d{1,40}(?:,\\d{1,60})?){1,3}")
ALONE_ON_FIRST_LINE = pattern("^\\W*\\w+[^\\w\\n]*(?:\\n|\\Z)")
NAME = pattern("(?<![\\w'])(point(?!s\\b) ?)?([a-z]\\d{0,3})(?![\\w]|'[a-z]{2}|'[dm]\\b|\\.[a-z]\\.)", True)
VERB_AFTER_NAME = pattern("^ (?:is|was|has|lies|ends|stays|at|and|or|than|since|because|with|to)\\b")
ANSWER_CUE = pattern("\\b(?:answer|result|total|count|distance|position|coordinates|changes)\\b[^.!;,=:\u2248\\n]{0,60}?(?:\\bis|\\bare|[=:\u2248])(?: (?:at|about|approximately))?[ \"]{0,2}\\Z|\\b(?:counted|changes|switches|total|(?:total|count|distance|position) of) \\Z", True)
COMPARED = pattern("^ (?:is|lies) (?:the |much |slightly )?((?:clos|near|f[au]rth)e(?:r|st))(?:(?: point)? (?:to|from) (?:the (origin)|(?:[Pp]oint )?([A-Z]\\d{0,3})\\b))?")
COMPARES = pattern("(?<!not )\\b((?:clos|near|f[au]rth)e(?:r|st))(?:( to| from)|[^.!;,\\n]{0,50}?(?: is|:)) \\Z", True)
CONTINUES = pattern("^[^A-Za-z,.;\\n]*\\n? ?[-+=\u2248\u00d7/\u2192][^A-Za-z,.;\\n]*\\Z")
FROM_A_POINT = pattern("^(?: units)? from (?:[Pp]oint )?[A-Z]\\d{0,3}\\b")
FROM_THE_ORIGIN = pattern("^(?: units)? from (?:the origin|(?:[Pp]oint )?O\\b)")
NOT_A_POSITION = pattern("\\b(?:offsets?|direction|(?<!position )vector|axis|normal|around|through|(?:factor of [\\d.]+|rotation|rotated|scaling|scaled|degrees) about|(?<!given )by|cent(?:er|re)(?:e?d)?(?: at| on)?)(?: of| is| ?[:=])? ?\\Z", True)
OBJECT_OF = pattern("\\b(?:to|from|of|between|for|with|through) \\Z", True)
SUBJECT = pattern("(?:^\\W{0,4}|[.!;:,] |\\n\\W{0,4}|\\b(?:[Ss]o|[Tt]hen|[Tt]hus|[Tt]herefore|(?:[Pp]osition|[Cc]oordinates) of) |^ and )(?:[Pp]oint )?([A-Z]\\d{0,3})'?(?: ?[=\u2248:]| (?:is|lies|moves|ends|becomes|should)\\b)(?:(?!\\b(?:so|then|thus|therefore)\\b)[^.!;\\n])*\\Z")
ASIDE = pattern("\\b(?:because|since|while|whereas|where|although|given|using|assuming|originally|initially|previously|was|were)\\b|, (?:as|with|from)\\b", True)
BARE_LEAD = pattern("^(?:[^A-Za-z\\d]|\\b(?:is|at|approx|approximately|about)\\b)*\\Z", True)
CLAUSE_END = pattern("[,;\u2014]| - [a-z]", True)
CLOSES = pattern("^(?: [a-z]{1,12})?[\"')\\]]? ?(?:\\Z|[,;!(\u2014|]|\\.(?!\\d)|\\n(?! ?[=\u2248\u2192+])|- |(?:because|since)\\b)", True)
CONCLUSION = pattern("\\b(?:so|therefore|thus|hence|then|finally|altogether|giving|making|for a total)\\b", True)
CORRECTS = pattern("(?:\\b(?:corrections?|corrected|actually|i meant?|w?h?oops|oh|wait|(?:hold|hang) on|or rather|sorry|apolog(?:y|ies|i[sz]e)|my (?:mistake|bad|error)|(?:make|scratch) that|on (?:second thoughts?|reflection|closer \\w{1,12}|re-?[a-z]{1,10}ing)|but now|final answer|(?<!which )should be)\\b|\\bno[,:]|\\bedit:)[ ,:.!\u2014-]{0,4}(?:[\\w' ,.]{0,50}?(?:\\bis|\\bbe|'s|=)(?: (?:at|now|actually))? ?)?\\Z", True)
DASH = pattern("^[\u00b2\u00b3)]{0,2} ?- ?\\(?\\Z")
EITHER = pattern("^(?: [a-z]{1,12})?[ ,]*\\(?or(?: (?:maybe|possibly|perhaps|about))? ?\\Z", True)
ENDS_ITS_LINE = pattern("^[^\\w\\n]{0,4}(?:\\n|\\Z)")
EQUALS = pattern("(?:[=\u2248\u2192]|->)[ ~\u2248]{0,3}\\Z")
LEADS_TO = pattern("(?:[=\u2248\u2192]|->|\\b(?:is|are|be|makes?|gives?|equals?|get|yields?|ha(?:s|ve)|contains?|becomes?|comes to))(?: (?:at|about|approximately|roughly|equal to|a total of))?[ ~\u2248]{0,3}\\Z", True)
LISTED = pattern("^(?: ?[,;] ?(?:and )?| and )\\Z")
OPERATOR = pattern("^[\u00b2\u00b3)]{0,2}\\s?(?:[+\u00d7/\u00f7^x]|plus|minus|times|divided by|multiplied by) ?\\(?\\Z", True)
OPERATOR_AFTER = pattern("^ ?[+\u00d7\u00b2\u00b3^]")
OPERATOR_BEFORE = pattern("[\\w)] ?[+\u00d7] ?\\Z")
PICKS = pattern("(?:\\b(?:so|therefore|thus|hence|choose|pick|say|think|select|clearly|definitely)|'s|:|\\n)\\W{0,6}\\Z", True)
POINT_NAME = pattern("^[A-Z]\\d{0,3}\\Z")
QUALIFIES = pattern("(?:\\b(?:in|of|across|per|from|over|among|vs\\.?|versus|with|excluding|ignoring|after|before|between|for|on|rounded to)(?: (?:the|all|lines?|steps?))?|\u00b1) ?\\Z", True)
RANGE = pattern("^(?: ?(?:and|to|\\/) ?|-)\\Z", True)
SENTENCE_END = pattern("[.!?] |\\n(?! ?[=\u2248\u2192+])")
STARTS_LINE = pattern("\\n[^\\w\\n]{0,6}\\Z")
ALTERNATIVES = pattern(" (?:or|\\/) [^@]|[^@] (?:or|\\/) |^(?: it is| it s)?(?: [^ @]+ and @| @ and [^ @]+) \\Z")
BULLET = pattern("^ ?[-\u2022\u00b6] ")
FILLER = pattern("^(?: (?:sure|well|yes|ok|okay|easy|hmm|of course|answer|the answer|,|:))* ?\\Z")
FREE_SENTENCE_END = pattern(" [.!?;\u2014](?= )")
KEY_DENIED = pattern(" (?:not|t|never|no|neither|nor|than|instead of|except|anything but)(?: (?:be|a|an|the|in|really|quite|longer|think|it|is|s))* @| @ is (?:not|wrong|incorrect)(?= )")
LIST_OF_THREE = pattern("(?: [^ ,]+){1,2} ,(?: [^ ,]+){1,2} (?:,|, and|and)(?: [^ ,]+){1,2} (?:,|\\Z)")
PUNCTUATION = pattern("^[,;:.!?/()\u2014]\\Z")
REASON_CLAUSE = pattern("(?<=[^ .!]) (?:because|since|while|whereas|although|unlike|, as|, like|, which) [^.!]*")
SMALL_WORD = pattern(" (?:the|a|an|is|are|was|s|it|of|in|on|at|to|be|by|for|with|i|has|have|as)(?= )")
TAKEN_BACK = pattern("^.* (?:correction|actually|i mean|no ,|make that)(?= [^.!]*[^ .!,:])|^.* (?:was|were|used to) .* (?:but|now)(?= )")
THOUSANDS_COMMA = pattern("(?<=\\d),(?=\\d{3}(?!\\d))")
ABOUT_CLOSER = pattern("closer|nearer", True)
ABOUT_DISTANCE = pattern("distance|\\bapart\\b|\\bunits (?:away )?from\\b(?![^.]*\\b(?:angle|direction)\\b)", True)
ABOUT_FARTHEST = pattern("f[au]rthest", True)
ABOUT_THE_COUNT = pattern("\\b(?:changes|changed|switches|count)\\b", True)
COMMENT_LEAD = pattern("^ ?(?:[-+=\u2248\u00d7/(]|from\\b|,? ?(?:after|which|because|since|with|relative)\\b)")
PLACES = pattern("(?:[:|-]|\\b(?:at|position of|(?:moves|moved|goes) to|[A-Z]\\d{0,3}'?)) ?\\Z")
THREE_WORDS = pattern("[a-z]+ [a-z]+ [a-z]+", True)
CORRECTION_LINE = pattern("^\\W{0,6}(?:correction|actually|oops|wait|sorry)\\b", True)
ENDS_IN_BRACKET = pattern("[)\\]]\\W{0,3}\\Z")
TEMPLATE_TEXT = pattern("^\\W*(?:value\\b|number\\b|x, y\\b|\\Z)")
PLAIN_NUMBER = pattern("^-?(?:\\d+|[1-9]\\d{0,2}(?:,\\d{3})+)(?:\\.\\d+)?\\Z")
POINT_CODE = pattern("\\b[A-Z]{2}\\d{3}\\b", True)
SENTENCE_BREAK = pattern("(?<=[.!?]) |(?<=[.!?][\"')]) |\\n")
BEFORE_LAST_CLAUSE = pattern("^.*(?:[;(\u2014]| - |\\b(?:but|and|while|whereas)\\b|(?=\\bso\\b(?! far)))", True)
BETWEEN_COMMAS = pattern(",.*,")
CONTRARY_TO_FACT = pattern("\\b(?:if|unless|otherwise|without|had)\\b.*\\bwould\\b|\\bwould have\\b", True)
LEAVES = pattern("\\b(?:from|leaves|leaving|left)(?: (?:the|its)(?: \\w{1,12})? (?:position|place|location|start)(?: of| at|,)?)? \\Z", True)
NEWEST_FIRST = pattern("\\b(?:(?:newest|latest|recent|last)(?: \\w{1,12})? (?:first|to (?:oldest|earliest|first))|reversed?|backwards?)\\b", True)
NOW_AFTER = pattern("^ \\(?(?:now|current(?:ly)?)\\b[^@]*\\Z|^ is (?:its|the) (?:current|new)\\b", True)
OF_ANOTHER_POINT = pattern("^,? (?:(?:which|but that|that)(?: \\w{1,12})? )?(?:belongs to|(?:is|was) (?:for|about|that of)) (?:an? (?:different|similar)|another|some other) ", True)
PAST_TENSE = pattern("\\b(?:was|were|been|had)\\b", True)
SAYS_CURRENT = pattern("\\b(?:now|current(?:ly)?|present(?:ly)?|so(?! far)|therefore|thus|hence)\\b", True)
SAYS_STEP = pattern("\\b(?:mov(?:e|es|ed|ing)|swap(?:s|ped|ping)?|then|next|later|after(?:wards?)?|subsequently|update[sd]?|new|becomes?|became|step|(?:replaced|superseded|overridden|overwritten) (?:by|with))\\b|(?:\\bto|\u2192|->|=>) ?\\Z", True)
TIME_WORD = pattern("\\b(?:((?<!after the )(?<!after its )first(?! and only)|initial(?:ly)?|original(?:ly)?|previous(?:ly)?|earl(?:y|ier|iest)|old(?:er|est)?|former(?:ly)?|prior(?: to(?: \\w{1,12}){1,3})?|preceding|start(?:s|ed|ing)?|beg[aiu]n(?:s|ning)?|used to|intermediate|penultimate|(?:second|third|next)(?:[- ]to)?[- ](?:last|latest|most recent)|(?:before|until)(?! \\w{1,12}ing| it (?:moves|swaps))(?: \\w{1,12}){0,3}|through(?= \\Z)|pass(?:es|ed|ing)(?= \\Z)|via|by way of|on the way)|(end(?:s|ed) up|finish(?:es|ed)|lands|settles|rests?|(?:remains?|stays?|still)(?: \\w{1,12}){0,3})|answer|result|latest|last(?! (?:point|(?:line|entry) (?:of|in) the list))|final(?:ly)?|newest|most recent(?:ly)?|ultimately|end(?:s|ed|ing)?(?! of))\\b", True)
TIME_WORD_AFTER = pattern("^,? ?(?:[(|]|- |\u2014 |\u2190 )? ?(?:(?:but that(?:'s)?|which|is|was|its|the|an?|at|in|only|just|where|it|(?:point )?[A-Z]{2}\\d{3}(?:'s)?) ){0,6}(?:((?<!after the )(?<!after its )first(?! and only)|initial(?:ly)?|original(?:ly)?|previous(?:ly)?|earl(?:y|ier|iest)|old(?:er|est)?|former(?:ly)?|prior(?: to(?: \\w{1,12}){1,3})?|preceding|start(?:s|ed|ing)?|beg[aiu]n(?:s|ning)?|used to|intermediate|penultimate|(?:second|third|next)(?:[- ]to)?[- ](?:last|latest|most recent)|(?:before|until)(?! \\w{1,12}ing| it (?:moves|swaps))(?: \\w{1,12}){0,3}|through(?= \\Z)|pass(?:es|ed|ing)(?= \\Z)|via|by way of|on the way)|(end(?:s|ed) up|finish(?:es|ed)|lands|settles|rests?|(?:remains?|stays?|still)(?: \\w{1,12}){0,3})|answer|result|latest|last(?! (?:point|(?:line|entry) (?:of|in) the list))|final(?:ly)?|newest|most recent(?:ly)?|ultimately|end(?:s|ed|ing)?(?! of))\\b[^,;@)]{0,60}?(?:[,;)]| and | but |\\Z)", True)
DESCRIBES_OBJECT = pattern("^(?:[ ,(]{1,3}(?:which|whose|that)\\b[^,;]*|[ ,(]{1,3}(?:\\w{1,12} )?at |'s[^,;]*| ?\\(?)\\Z", True)
OBJECT_LEAD = pattern("(?:\\b(?:with|as|unlike|like|than|not|from|ignoring|takes|takes over|moves to)|\\d and) (?:point )?\\Z", True)
OWNER_AFTER = pattern("^(?:, (?:which|but that|that)(?: line| entry| one)?)? (?:\\(|for |(?:is|was|are|belongs)\\b(?:[^,;@]{0,40}? (?:of|to|for|about|where))? )(?:point )?([A-Z]{2}\\d{3})\\b", True)
SAME_PLACE = pattern("^ ?(?:\u2192|-?>|=) ?(?:point )?\\Z|\\b(?:same|shares|link(?:s|ed)|(?:points|refers|leads) to)\\b", True)
ANSWERS_WITH_NUMBER = pattern("\\b(?:answer|coordinates)\\b[^.!?]{0,40}?\\b(?:is|are):? -?\\d[\\d.]{0,20}\\Z", True)
ASKS_FOR_LATEST = pattern("\\blatest coordinates of\\b", True)
CANNOT_TELL = pattern("\\b(?:cannot|can't|unable to|do not|don't) (?:tell|say|know|determine)\\b", True)
DENIES_OR_EXPLAINS = pattern("\\b(?:no|not|never|nothing|because|since it|after|when|only|last|other)\\b|n't", True)
ENDS_ON_VERB = pattern("\\b(?:is|are|at):?\\Z")
IS_HEADING = pattern("(?::|\\b(?:is|are|at|to))\\Z|^#|^[\\w()]{1,20}(?: [\\w()]{1,20}){0,3}\\Z")
JOINS = pattern("^[ ,;/]*(?:and )?\\Z", True)
JOINS_BY_OR = pattern("^,? or (?:at )?\\Z", True)
LIST_LINE = pattern("^[^\\w(]{0,8}(?:line \\d{1,7}\\W{1,3}|and )?(?:point )?[A-Z]{2}\\d{3}(?:( is at)| moves to|\"?:| ?[=\u2192|]| ?->?| at)? ?\\Z", True)
LIST_MARK = pattern("[-+\u2022\u00b6|\\d]")
LIST_WORDS = pattern(" (?:is at|moves to) ?\\Z", True)
MOVES_ON = pattern("\\bswaps? (?:places|positions|with)\\b|\\b(?:then|later|since)(?: (?:it|they|was|is|has))* (?:move[sd]|swap(?:s|ped)?)\\b", True)
NO_WORDS = pattern("^[^A-Za-z]*\\Z")
QUESTION_LABEL = pattern("^\\W{0,6}(?:(?:next|new|another|follow-up) )?(?:question|q|exercise|problem|user|human) ?\\d{0,3}(?::|\\Z)", True)
REFERS_BACK = pattern("\\b(?:its|that (?:one|point))\\b|(?:\\b(?:at|to|from|then)|\u2192|->) ?\\Z", True)
SAYS_ANSWER = pattern("\\banswer\\b", True)
SETS_APART = pattern("\\b(?:different|another|separate|distinct|unrelated|irrelevant|similar|confus(?:e|ed)|not (?:the (?:same|one|point)|asked|relevant|in the list|listed|found|mentioned|appear|give|list|mention|contain|include)|(?:closest|nearest) (?:name|match)|no (?:such )?point|(?:cannot|can't|couldn't|could not) find)\\b", True)
STANDS_ALONE = pattern("^(?! [a-z])[^@]*\\Z", True)
TELLS_OF_SWAP = pattern("\\b(?:swap|exchang|switch|trade)", True)
THE_ASKED_POINT = pattern("\\b(?:(?:asked|requested|target|our|your) point|point (?:in question|(?:that )?(?:you|we) \\w{1,12}))\\b", True)
UNSURE = pattern("\\b(?:not|no longer) (?:so )?(?:sure|certain)\\b|\\bun(?:sure|certain)\\b", True)
WH_QUESTION = pattern("\\b(?:what|where|which|how)\\b.*\\?\\Z", True)
HAS_PAIR = pattern("\\d, ?\\d")
PROMPT_END = pattern("and write nothing else")
PROMPT_START = pattern("Read the list, which is in time order")
THINKING_SPELLINGS = [
    (pattern("[<\u25c1]\\|?(\\/?)(?:\\w{1,12}:)?(?:think|thinking|thoughts?|reasoning|scratchpad)(?: [^<>\\n]{0,80})?\\|?[>\u25b7]", True), "<\\g<1>think>"),
    (pattern("\\[(\\/?)THINK\\]", True), "<\\g<1>think>"),
    (pattern("<\\|(?:begin_of_thought|START_THINKING)\\|>|<\\|channel\\|?> ?(?:analysis|thought)"), "<think>"),
    (pattern("<\\|(?:end_of_thought|END_THINKING)\\|>|<channel\\|>|<\\|channel\\|> ?final(?:<\\|message\\|>)?"), "</think>"),
    (pattern("^[ \\n]{0,9}(?:(?:assistant)?analysis(?![a-z:]| [a-z])|Thinking\\.\\.\\.\\n|Here is my thought process:)"), "<think>"),
    (pattern("assistantfinal|\\.\\.\\.done thinking\\."), "</think>"),
    (pattern("^(<think>[^<]*)Here is my response:"), "\\g<1></think>"),
    (pattern("```think(?:ing)?\\n([^`]*)```"), "<think>\\g<1></think>"),
    (pattern("<\\|\\w{1,20}\\|>"), "\n"),
]
REWRITES = [
    (pattern("\\r\\n?|[\\u2028\\u2029]"), "\n"),
    (pattern("[\\u200b-\\u200f\\u2060\\ufeff]"), ""),
    (pattern("[\\t\\v\\f\\u00a0\\u2000-\\u200a\\u202f\\u3000\\ud800-\\udfff]"), " "),
    (pattern("<message [^<]*<\\/message>"), " "),
    (pattern("\\{((?:[^{}]|\\{[^{}]{0,200}\\}){1,600}?)\"\\w{1,20}\" ?: ?\"(q_?\\d{1,4}|count)\"", True), "\n\"\\g<2>\" \\g<1>"),
    (pattern("<\\/(?:q_?\\d{1,4}|count)>", True), "\n"),
    (pattern("<br ?\\/?>"), "\n"),
    (pattern("~~[^~\\n]{1,200}~~"), " "),
    (pattern("&minus;"), "-"),
    (pattern("\u00bd"), ".5"),
    (pattern("(?<=\\d)\\\\,(?=\\d{3}(?!\\d))"), ""),
    (pattern("(?<=\\d)(?=\\\\[dt]?frac)"), " + "),
    (pattern("<\\/?(?:b|i|u|p|em|strong|code|answer|li|td|tr)>"), " "),
    (pattern("([(\\[,;=] ?)\u2014"), "\\g<1>-"),
    (pattern("[\u2212\u2010\u2011\u2012\u2013\ufe63]"), "-"),
    (pattern("\u2014"), " \u2014 "),
    (pattern("[\u3001\u060c]"), ","),
    (pattern("[\u27e8\u3008]|\\\\langle"), "("),
    (pattern("[\u27e9\u3009]|\\\\rangle"), ")"),
    (pattern("\u3010"), "["),
    (pattern("\u3011"), "]"),
    (pattern("[\u201c\u201d]"), "\""),
    (pattern("\u2019"), "'"),
    (pattern("\\\\\\\\[ \\n]{0,9}(?=\\\\end\\{)"), ""),
    (pattern("\\\\begin\\{array\\} ?\\{[clr| ]{1,9}\\}|\\\\(?:begin|end)\\{(?:array|matrix|aligned|align\\*?|cases)\\}"), " "),
    (pattern("\\\\begin\\{[pbBv]matrix\\}"), "("),
    (pattern("\\\\end\\{[pbBv]matrix\\}"), ")"),
    (pattern("\\\\\\\\(?![A-Za-z])|(?<=\\d) ?& ?(?=-?\\d)"), ","),
    (pattern("\\\\?sqrt ?[{(] ?([\\d.]{1,40}) ?[})]|\u221a\\(([\\d.]{1,40})\\)"), "\u221a\\g<1>\\g<2>"),
    (pattern("\\\\[dt]?frac ?\\{([^{}]{1,40})\\} ?\\{([^{}]{1,40})\\}|\\\\[dt]?frac(\\d)(\\d)"), "\\g<1>\\g<3>/\\g<2>\\g<4>"),
    (pattern("\\\\(?:approx|simeq|sim)\\b"), "\u2248"),
    (pattern("\\\\(?:times|cdot)\\b|(?<=\\d) ?\\* ?(?=[\\d\u221a])"), "\u00d7"),
    (pattern("\\\\pm\\b"), "\u00b1"),
    (pattern("\\\\(?=[-+.#\\[\\]_*])|\\\\!"), ""),
    (pattern("\\\\[A-Za-z]{1,20}|\\\\[^A-Za-z\\n]"), " "),
    (pattern("[*_`${}&]"), ""),
    (pattern(" {2,}"), " "),
    (pattern("(?<=\\d) ?\u00d7 ?10\\^([+-]?\\d{1,3})"), "e\\g<1>"),
    (pattern("(?<![\\d.])(-?[\\d.]{1,20}) ?i ?([+-] ?[\\d.]{1,20}) ?j ?([+-] ?[\\d.]{1,20}) ?k\\b"), "(\\g<1>, \\g<2>, \\g<3>)"),
]
PLACE_SPELLINGS = [
    (pattern("((?:\\b(?:to|from|at|is|are|was|be|not|or|answer:|no[,:]|actually,?|correction:)|'s) )(\\d{1,4}), ?(\\d{1,4})\\b(?![,.]\\d|, \\d)", True), "\\g<1>(\\g<2>, \\g<3>)"),
    (pattern("\\bhorizontal\\b", True), "x"),
    (pattern("\\bvertical\\b", True), "y"),
    (pattern("\\b(\\d{1,4}) (?:on|for|in|along) (?:the )?([xy])\\b(?:[- ](?:axis|coordinate))?", True), "\\g<2> = \\g<1>"),
]
MARKER_KINDS = ["tag", "tag", "tag", "tag", "tag", "query", "label", "label", "label", "mention"]
