/** What one kind of story is made of. Every entry fits every sentence shape in invented-news.ts. */
export interface Topic {
  /** Plural: who acts. */
  groups: readonly string[];
  /** Singular: who is quoted. */
  roles: readonly string[];
  /** Singular, without an article: what the story is about. */
  things: readonly string[];
  /** Plural: what is counted. */
  units: readonly string[];
  /** Whole clauses: what happened. */
  events: readonly string[];
}

function topic(groups: string, roles: string, things: string, units: string, events: string): Topic {
  const list = (text: string): string[] => text.split('|');
  return { groups: list(groups), roles: list(roles), things: list(things), units: list(units), events: list(events) };
}

export const TOPICS: readonly Topic[] = [
  topic(
    'commuters|rail unions|city planners|bus drivers',
    'transport chief|station manager|traffic engineer',
    'tram extension|night ferry service|ring road|bicycle bridge|fare freeze',
    'passengers|daily journeys|parking spaces',
    'a signal fault halted the morning trains|the old viaduct failed an inspection|queues stretched back to the harbour|ticket machines went dark for a weekend',
  ),
  topic(
    'growers|dairy farmers|beekeepers|grain traders',
    'orchard owner|farm adviser|market inspector',
    'irrigation canal|seed bank|harvest subsidy|cheese cooperative|livestock auction',
    'hectares|crates of pears|family farms',
    'a late frost ruined the blossom|barley prices doubled within a month|wells ran dry across the valley|a beetle was found in stored wheat',
  ),
  topic(
    'nurses|family doctors|patient groups|pharmacists',
    'hospital director|senior surgeon|health officer',
    'mobile clinic|maternity ward|screening programme|ambulance depot|sleep study',
    'patients|hospital beds|appointments',
    'waiting lists reached a new high|a winter virus emptied classrooms|blood stocks fell to a two-day supply|a trial showed faster recovery at home',
  ),
  topic(
    'supporters|youth coaches|club members|referees',
    'team captain|head coach|club treasurer',
    'stadium roof|rowing regatta|training ground|marathon route|goalkeeping academy',
    'season tickets|runners|spectators',
    'the home side won in extra time|floodlights failed during the derby|a teenager broke the course record|the cup final ended without a goal',
  ),
  topic(
    'software firms|privacy campaigners|chip makers|app developers',
    'security analyst|start-up founder|network engineer',
    'data centre|broadband rollout|delivery robot trial|battery factory|digital identity scheme',
    'user accounts|servers|connected homes',
    'an update locked customers out overnight|an undersea cable was cut by an anchor|a prototype overheated on stage|orders for handsets slumped',
  ),
  topic(
    'astronomers|marine biologists|geologists|graduate students',
    'lead researcher|laboratory head|field scientist',
    'radio telescope|fossil survey|deep-sea probe|weather balloon network|glacier observatory',
    'samples|specimens|hours of recordings',
    'a faint comet brightened without warning|divers came upon an unknown sponge|a quarry gave up a nearly whole skeleton|instruments picked up a swarm of tremors',
  ),
  topic(
    'musicians|theatre owners|film makers|local authors',
    'festival director|museum curator|conductor',
    'concert hall|sculpture trail|puppet festival|open-air cinema|poetry prize',
    'visitors|paintings|performances',
    'a lost manuscript turned up in an attic|the premiere sold out in minutes|a mural was painted over by mistake|the leading actor lost her voice',
  ),
  topic(
    'shopkeepers|investors|exporters|small lenders',
    'chief economist|bank governor|finance director',
    'merger plan|covered market|tax rebate|savings bond|free trade zone',
    'jobs|new businesses|shipping containers',
    'shares slid for a fifth straight day|quarterly profits beat every forecast|the price of cocoa spiked|a furniture chain closed its doors',
  ),
  topic(
    'teachers|parents|school governors|apprentices',
    'head teacher|college dean|careers adviser',
    'school meals scheme|science campus|homework ban|evening college|travelling library',
    'pupils|textbooks|scholarships',
    'exam papers were sent to the wrong town|enrolment rose for the first time in a decade|a leaking roof shut the gymnasium|reading scores took an unexpected leap',
  ),
  topic(
    'conservationists|park rangers|anglers|birdwatchers',
    'wildlife warden|forester|river ecologist',
    'wetland reserve|otter sanctuary|tree planting drive|fishing quota|recycling plant',
    'saplings|nesting pairs|tonnes of litter',
    'storks came back to the marshes|algae turned the lake bright green|a lynx was filmed near the motorway|volunteers freed a stranded whale',
  ),
  topic(
    'councillors|opposition parties|tenants|election officials',
    'deputy mayor|housing minister|town clerk',
    'rent cap|budget bill|boundary review|housing estate|tourist levy',
    'signatures|postal votes|empty flats',
    'a recount overturned the result|the coalition lost its majority|auditors found a gap in the accounts|a debate ran until dawn',
  ),
  topic(
    'forecasters|rescue crews|insurers|coastal residents',
    'fire chief|harbour master|meteorologist',
    'flood barrier|storm shelter|early warning system|sea wall|snow clearing contract',
    'households|sandbags|emergency calls',
    'gales tore tiles from the town hall|the river burst its banks|hail flattened greenhouses in minutes|a heatwave buckled the pavements',
  ),
  topic(
    'chefs|hoteliers|street vendors|tour guides',
    'restaurant critic|innkeeper|pastry cook',
    'food hall|mountain railway|cruise terminal|dumpling fair|heritage walk',
    'bookings|guest rooms|stalls',
    'a tiny bistro took the top award|a travel video drew sudden crowds|saffron ran short before the holidays|the last direct flight was cancelled',
  ),
  topic(
    'electricians|wind farm operators|energy regulators|homeowners',
    'grid controller|plant manager|consumer advocate',
    'solar park|tidal turbine|heat pump grant|district heating network|hydrogen pipeline',
    'megawatts|smart meters|rooftop panels',
    'a blackout hit the northern suburbs|bills fell for a second quarter|a turbine blade cracked in testing|demand peaked on the coldest night',
  ),
];
