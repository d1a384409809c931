// Tools from specialist fields, which the `tools` axis adds beside an application's own. They are model-written.
// None is general-purpose, as a web search or a calculator is, since that could be a right choice for a user's test.

/** By field. A line is `name | description | parameters`, and a parameter is a text unless it ends in `:number`, `:integer` or `:boolean`. */
export const CATALOGUE_TEXT: Readonly<Record<string, string>> = {
  beekeeping: `
log_hive_inspection | Record brood pattern and queen sighting for a beehive. | hive_id, brood_pattern, queen_seen:boolean
get_varroa_count | Return the latest varroa mite count of a beehive. | hive_id
split_bee_colony | Divide a strong bee colony by moving brood frames to a nucleus. | hive_id, brood_frames:integer
mark_queen_bee | Record the paint colour placed on a queen bee's thorax. | queen_id, paint_colour
list_apiary_swarms | List the bee swarms caught at an apiary during one season. | apiary_name, season
add_honey_super | Register an extra honey super stacked on a beehive. | hive_id, frame_count:integer
plan_queen_grafting | Plan a round of larva grafting to rear queen bees. | breeder_line, cell_cups:integer
estimate_hive_winter_stores | Estimate whether a bee colony has enough honey to overwinter. | hive_weight_kg:number, hive_type`,
  ceramics_kilns: `
start_bisque_firing | Start a bisque firing of greenware in a pottery kiln. | kiln_id, target_cone
read_kiln_pyrometer | Read the pyrometer in one zone of a pottery kiln. | kiln_id, zone
cancel_glaze_firing | Cancel a glaze firing that is queued for a pottery kiln. | firing_id
set_kiln_damper | Set a gas kiln's flue damper to control the reduction atmosphere. | kiln_id, open_percent:integer
record_witness_cone | Record how far a witness cone bent during a ceramic firing. | firing_id, cone, bend_degrees:integer
find_glaze_test_tiles | Find fired test tiles that pair a glaze with a clay body. | glaze_name, clay_body
predict_glaze_crazing | Predict whether a ceramic glaze will craze on a clay body. | glaze_name, clay_body
arrange_kiln_shelves | Lay out kiln shelves and props for a load of pottery. | tallest_pot_cm:number, pot_count:integer`,
  observatory: `
slew_telescope | Slew an observatory telescope to the given celestial coordinates. | telescope_id, right_ascension, declination
open_dome_shutter | Open the slit shutter of an observatory dome. | dome_id
capture_flat_frames | Capture flat calibration frames with a telescope's imaging camera. | camera_id, filter_band, frame_count:integer
find_guide_star | Find a guide star for the autoguider near a telescope target. | target_designation, faintest_magnitude:number
cool_spectrograph_detector | Cool the detector of an observatory spectrograph to its working point. | spectrograph_id, target_kelvin:number
park_telescope_mount | Return a telescope mount to its parked position after observing. | mount_id
list_photometric_standards | List standard stars for calibrating telescope photometry in one band. | filter_band, max_airmass:number
check_mirror_collimation | Check the alignment of a telescope's primary and secondary mirrors. | telescope_id`,
  railway_signalling: `
set_interlocking_route | Set a route between two railway signals in an interlocking. | interlocking_id, entry_signal, exit_signal
get_track_circuit_state | Return whether a railway track circuit shows clear or occupied. | circuit_id
reset_axle_counter | Reset the axle counter of a railway section after a miscount. | section_id, signaller_initials
clamp_railway_points | Record a set of railway points as clamped in one position. | points_id, position
list_signal_lamp_faults | List failed railway signal lamps in a signal box area. | signal_box
issue_single_line_token | Issue the token that admits a train to a single line. | section_id, train_headcode
verify_balise_telegram | Verify the telegram that a trackside balise transmits to trains. | balise_id
derive_signal_overlap | Derive the overlap length needed beyond a railway stop signal. | line_speed_kph:integer, gradient_percent:number`,
  herbarium: `
accession_herbarium_sheet | Add a pressed plant sheet to the herbarium's accession register. | taxon, collector, collector_number
annotate_herbarium_specimen | Attach a revised botanical determination to a herbarium specimen. | sheet_id, taxon
find_holotype_sheet | Find the herbarium sheet that holds a plant name's holotype. | basionym
freeze_herbarium_bundle | Queue a bundle of dried plants for freezing against herbarium beetles. | bundle_id, freeze_days:integer
list_unmounted_pressings | List pressed plants of one family still awaiting herbarium mounting. | plant_family
refile_genus_folder | Assign a genus folder to a different herbarium cabinet. | folder_id, cabinet
approve_herbarium_leaf_sampling | Approve removal of a leaf fragment from a herbarium sheet. | sheet_id, sample_mg:number
get_plant_press_contents | Return the botanical specimens now drying in a plant press. | press_id`,
  brewing: `
log_wort_gravity | Record the specific gravity of wort in a brewery fermenter. | fermenter_id, gravity:number
pitch_brewing_yeast | Record a yeast strain pitched into a brewery fermenter. | fermenter_id, strain, slurry_litres:number
set_mash_rest | Set the temperature and length of a rest in a mash tun. | tun_id, celsius:number, minutes:integer
estimate_hop_bitterness | Estimate the bitterness that a kettle hop addition gives to wort. | alpha_acid_percent:number, grams_per_litre:number, boil_minutes:integer
begin_lauter_sparge | Begin sparging the grain bed in a brewery lauter tun. | tun_id, liquor_litres:number
carbonate_bright_tank | Carbonate the beer held in a brewery bright tank. | tank_id, co2_volumes:number
list_malt_lot_analyses | List extract and diastatic power results for lots of brewing malt. | malt_variety
purge_fermenter_trub | Drain settled trub from the cone of a brewery fermenter. | fermenter_id`,
  theatre_lighting: `
create_lighting_cue | Create a stage lighting cue from the console's current levels. | cue_number:number, fade_seconds:number
patch_dmx_fixture | Patch a stage lighting fixture to a DMX universe and address. | fixture_id, universe:integer, dmx_address:integer
focus_profile_lantern | Record the stage area and shutter cuts for a profile lantern. | lantern_id, stage_area, shutter_cuts
swap_lantern_gobo | Change the gobo assigned to a theatre lantern in the rig. | lantern_id, gobo_pattern
list_lighting_gel_cuts | List the colour gel cuts needed for a theatre lighting plot. | production_name
assign_followspot_pickup | Assign a theatre followspot to pick up a character on cue. | followspot_id, character, cue_number:number
check_dimmer_rack_load | Check the load on each phase of a theatre dimmer rack. | rack_id
blend_cyclorama_wash | Blend two colours of light across the stage cyclorama. | top_colour, bottom_colour`,
  lighthouse_upkeep: `
get_lighthouse_character | Return the flash pattern and period that a lighthouse exhibits. | lighthouse_id
test_lighthouse_fog_signal | Sound a short test of a lighthouse's fog signal. | lighthouse_id, blasts:integer
log_fresnel_lens_cleaning | Record the cleaning of prisms in a lighthouse Fresnel lens. | optic_id, panels_cleaned:integer
advance_lighthouse_lampchanger | Advance a lighthouse lampchanger to its next spare lamp. | lampchanger_id
adjust_lighthouse_optic_speed | Adjust how fast a lighthouse optic turns on its bearing. | optic_id, revolutions_per_minute:number
list_cracked_lantern_panes | List cracked panes in lighthouse lantern rooms along one coast. | coastal_district
report_unlit_lighthouse | Report to the lighthouse authority that a light is extinguished. | lighthouse_name, suspected_cause
survey_lighthouse_daymark | Record the paint condition of a lighthouse tower's daymark. | lighthouse_name, paint_condition`,
  archaeology: `
create_excavation_context | Create a stratigraphic context record for an archaeological trench. | trench_id, context_type, soil_description
link_harris_matrix_contexts | Link two excavated contexts in a site's Harris matrix. | context_id, other_context, relationship
register_excavated_find | Register an artefact recovered from an archaeological context. | context_id, material, object_type
calibrate_radiocarbon_age | Calibrate the radiocarbon age of an excavated organic sample. | years_bp:integer, error_years:integer, curve
classify_rim_sherd | Match an excavated rim sherd to an ancient pottery typology. | fabric_code, rim_profile
list_flotation_residues | List charred remains recovered by flotation from an archaeological site. | site_code
backfill_excavation_trench | Mark an archaeological trench as fully recorded and backfilled. | trench_id
plot_magnetometry_grid | Plot buried archaeological features from a magnetometer survey grid. | grid_id, clip_nanotesla:number`,
  aquaculture: `
get_salmon_pen_oxygen | Return the dissolved oxygen level in a salmon sea pen. | pen_id, depth_metres:number
count_sea_lice | Record sea lice counted on a sample of farmed salmon. | pen_id, fish_sampled:integer, lice_found:integer
dispense_fish_pen_pellets | Dispense feed pellets from the barge to a fish farm pen. | pen_id, pellets_kg:number
transfer_salmon_smolts | Record salmon smolts moved from a hatchery tank to a sea pen. | tank_id, destination_pen, smolt_count:integer
forecast_trout_biomass | Forecast the biomass of farmed trout in a raceway. | fish_count:integer, mean_weight_grams:number, weeks:integer
backwash_hatchery_drum_filter | Backwash the drum filter of a recirculating fish hatchery. | filter_id
list_fish_pen_net_tears | List net tears that divers found at a fish farm. | farm_site
grade_oyster_spat | Record how much oyster spat a nursery grading sieve retained. | mesh_mm:number, retained_litres:number`,
  orchards: `
select_apple_rootstock | Select an apple rootstock suited to an orchard's soil and spacing. | soil_type, tree_spacing_metres:number
record_scion_graft | Record a scion variety grafted onto an orchard tree. | tree_id, scion_variety, graft_method
get_codling_moth_catch | Return the codling moth catch from an orchard pheromone trap. | trap_id
thin_orchard_fruitlets | Set the fruitlet thinning target for a block of orchard trees. | block_id, fruitlets_per_cluster:integer
score_apple_starch_index | Record the starch iodine score of apples from an orchard block. | block_id, starch_score:integer
find_orchard_pollinizers | Find pollinizer varieties that flower alongside an orchard cultivar. | cultivar
flag_fire_blight_canker | Flag an orchard tree that has fire blight cankers to cut out. | tree_id, canker_count:integer
update_orchard_bud_stage | Update the bud development stage of an orchard block. | block_id, bud_stage`,
  print_shop: `
impose_press_signature | Arrange pages into a folded signature for an offset press sheet. | page_count:integer, fold_scheme
expose_offset_plate | Expose one colour's lithographic plate on the platesetter. | forme_id, ink_colour
adjust_press_ink_key | Adjust one ink key on an offset press fountain. | press_id, zone:integer, opening_percent:integer
measure_press_dot_gain | Measure halftone dot gain on an offset press colour bar. | sheet_id, tint_percent:integer
wash_offset_blanket | Run the blanket wash on one unit of an offset press. | press_id, unit_number:integer
find_letterpress_typecase | Find the letterpress case that holds a fount of metal type. | typeface, point_size:integer
check_fountain_solution | Check the acidity and conductivity of an offset press's fountain solution. | press_id
program_bindery_guillotine | Program the back gauge stops of a bindery paper guillotine. | guillotine_id, stops_mm`,
  ski_lifts: `
set_chairlift_rope_speed | Set the haul rope speed of a ski chairlift. | lift_id, metres_per_second:number
test_chairlift_grip_slip | Record a slip test on a detachable chairlift grip. | grip_id, force_kilonewtons:number
get_haul_rope_tension | Return the hydraulic tension on a ski lift's haul rope. | lift_id
garage_gondola_cabins | Move a ski gondola's cabins off the line onto storage rails. | lift_id, cabin_count:integer
list_chairlift_derope_trips | List trips of the deropement switches on a chairlift's towers. | lift_name, season
deice_lift_tower_sheaves | Record ice cleared from the sheaves of a ski lift tower. | tower_id, ice_thickness_mm:number
engage_chairlift_backup_drive | Engage the auxiliary drive that turns a chairlift's bullwheel. | lift_id
plan_chairlift_evacuation_drill | Plan a rope evacuation drill for spans of a chairlift. | lift_name, first_tower:integer, last_tower:integer`,
  wind_turbines: `
feather_turbine_blades | Pitch a wind turbine's blades to the feathered position. | turbine_id
yaw_turbine_nacelle | Turn a wind turbine's nacelle to a given heading. | turbine_id, heading_degrees:number
get_turbine_gearbox_vibration | Return the vibration spectrum of a wind turbine gearbox bearing. | turbine_id, bearing_position
curtail_wind_farm | Cap the combined output of the turbines in a wind farm. | farm_name, limit_megawatts:number
log_turbine_blade_erosion | Record leading edge erosion found on a wind turbine blade. | blade_id, radius_metres:number, severity
untwist_nacelle_cables | Unwind the twisted power cables beneath a wind turbine's nacelle. | turbine_id
model_turbine_wake_loss | Model the output lost to wakes between rows of wind turbines. | rotor_diameter_metres:number, row_spacing_metres:number
list_turbine_rotor_locks | List turbines in a wind farm whose rotor lock is engaged. | farm_name`,
  museum_conservation: `
assess_painting_craquelure | Record craquelure and flaking seen on a museum painting. | painting_id, crack_pattern, flaking:boolean
get_artefact_light_exposure | Return the lux hours that a museum artefact has accumulated on display. | artefact_id
run_oddy_test | Start an Oddy corrosion test on a museum showcase material. | material_name, coupon_metal
recondition_showcase_silica | Record silica gel reconditioned for a sealed museum showcase. | showcase_id, target_humidity:integer
identify_pigment_from_xrf | Identify a historic pigment from elements detected by X-ray fluorescence. | detected_elements, paint_colour
propose_varnish_removal | Propose a solvent treatment for a museum painting's discoloured varnish. | painting_id, solvent
seal_artefact_anoxia_bag | Record a museum artefact sealed in an oxygen-free bag against pests. | artefact_id, treatment_days:integer
list_bronze_disease_artefacts | List museum bronzes that show active chloride corrosion. | collection_name`,
  canal_locks: `
fill_lock_chamber | Fill a canal lock chamber to the upper pound's level. | lock_id
raise_lock_paddle | Raise a ground or gate paddle on a canal lock. | lock_id, paddle, open_percent:integer
get_canal_pound_level | Return the water level in a canal pound between two locks. | pound_id
swing_lock_mitre_gates | Open or close one pair of a canal lock's mitre gates. | lock_id, lock_end, open:boolean
tally_canal_lockages | Total the lock cycles worked on a canal flight in one season. | flight_name, season
insert_canal_stop_planks | Record stop planks fitted to drain a canal lock for repair. | lock_id, plank_count:integer
cancel_canal_stoppage | Cancel a planned maintenance closure of a canal lock flight. | stoppage_id
list_blocked_lock_bywashes | List lock bywash channels blocked by debris along a canal. | canal_name`,
  dairy: `
get_cow_milk_yield | Return a dairy cow's yield from her latest milking. | cow_id
check_bulk_milk_cell_count | Check the somatic cell count of a dairy's bulk milk tank. | tank_id
dry_off_dairy_cow | Record the end of a dairy cow's current lactation. | cow_id, teat_sealant:boolean
tune_milking_pulsator | Tune the pulsation rate of a milking parlour stall. | stall_id, pulses_per_minute:integer
rinse_parlour_milk_line | Run a rinse cycle through a milking parlour's pipeline. | parlour_id, acid_rinse:boolean
list_heifers_near_calving | List heifers in a dairy herd that are close to calving. | herd_name, within_days:integer
dose_cheese_vat_rennet | Record rennet added to the milk in a cheese vat. | vat_id, rennet_ml:number
standardise_vat_butterfat | Work out the cream to skim for a cheese milk butterfat target. | milk_litres:number, current_fat_percent:number, target_fat_percent:number`,
  textile_weaving: `
create_weaving_draft | Create a threading and treadling draft for a shaft loom. | weave_structure, shaft_count:integer
wind_loom_warp | Record a new warp wound onto a loom's back beam. | loom_id, warp_ends:integer, length_metres:number
sley_loom_reed | Record how warp ends are sleyed through a loom's reed. | loom_id, ends_per_dent:integer
set_weft_density | Set the weft picks per centimetre on a power loom. | loom_id, picks_per_cm:number
list_warp_breaks | List the warp breaks that stopped a loom during one shift. | loom_id, shift
load_jacquard_pattern | Load a figured weave pattern into a jacquard loom's controller. | loom_id, pattern_name
suggest_warp_sett | Suggest a warp sett for a yarn and weave structure. | wraps_per_inch:integer, weave_structure
doff_loom_cloth_roll | Record a roll of woven cloth taken off a loom. | loom_id, woven_metres:number`,
  seismology: `
fetch_seismogram_trace | Fetch one channel of a seismic station's recording of an earthquake. | station_id, channel_code, event_code
pick_seismic_phase | Mark the arrival of a seismic phase on a seismogram. | trace_id, phase, offset_seconds:number
relocate_quake_hypocentre | Recompute an earthquake's hypocentre with a different crustal velocity model. | event_id, velocity_model
centre_seismometer_masses | Recentre the proof masses of a broadband seismometer. | seismometer_id
invert_moment_tensor | Invert seismic waveforms for an earthquake's moment tensor. | event_id, longest_period_seconds:number
list_noisy_seismometers | List seismometers in a network whose background noise exceeds a threshold. | network_code, threshold_db:number
reclassify_quarry_blast | Reclassify a catalogued seismic event as a quarry blast. | event_id, quarry_name
design_geophone_array | Design a geophone layout for a seismic refraction survey. | geophone_count:integer, target_depth_metres:number`,
  bell_ringing: `
prove_peal_composition | Prove that a change ringing composition repeats no row. | method_name, calling
get_ringing_place_notation | Return the place notation of a change ringing method. | method_name, bell_count:integer
record_quarter_peal | Record a quarter peal rung on a tower's bells. | tower_id, method_name, changes:integer
muffle_bell_clappers | Record leather muffles fitted to the clappers in a bell tower. | tower_id, half_muffled:boolean
splice_bell_rope | Record a splice made in a worn tower bell rope. | bell_id, splice_type
analyse_bell_striking | Analyse how evenly the bells struck in a touch of change ringing. | touch_id
replace_bell_stay | Record the replacement of a broken stay on a tower bell. | bell_id, timber
draw_ringing_blue_line | Draw the path of one bell through a change ringing method. | method_name, place_bell:integer`,
  falconry: `
weigh_falconry_bird | Record a falconry bird's weight against its ideal flying weight. | bird_id, weight_grams:integer
log_creance_flight | Record a hawk's training flight on a creance line. | bird_id, distance_metres:number
size_falcon_hood | Choose a hood pattern for a falcon from its head width. | species, head_width_mm:number
imp_hawk_feather | Record a broken hawk feather repaired by imping. | bird_id, feather_position
locate_falcon_transmitter | Return the bearing of a falcon's tail-mounted telemetry transmitter. | transmitter_id
assign_mews_perch | Assign a falconry bird to a perch in the mews. | bird_id, perch_type
list_moulting_hawks | List the hawks in a mews that are resting for the moult. | mews_name
renew_falcon_jesses | Record new leather jesses fitted to a falcon's anklets. | bird_id, leather_type`,
  pipe_organs: `
tune_organ_rank | Record the tuning of one rank of organ pipes. | rank_id, temperament, pitch_hz:number
voice_organ_flue_pipe | Record a voicing change to the mouth of an organ flue pipe. | pipe_id, cut_up_mm:number
get_organ_windchest_pressure | Return the wind pressure in a pipe organ's windchest. | windchest_id
trace_organ_cipher | Trace why an organ pipe sounds with no key pressed. | organ_id, division, key_name
scale_organ_pipes | Work out pipe diameters for a new organ stop. | stop_name, bass_diameter_mm:number, halving_number:integer
releather_organ_bellows | Record new leather fitted to a pipe organ's bellows. | bellows_id, leather_type
store_organ_piston | Store a combination of stops on a pipe organ's thumb piston. | console_id, piston_number:integer, stops
find_organ_builder_stoplists | Find the original stoplists of pipe organs by one builder. | builder_name`,
  glassblowing: `
charge_glass_furnace | Record batch or cullet charged into a glass melting furnace. | furnace_id, charge_kg:number, cullet:boolean
anneal_blown_glass | Start an annealing cycle for blown glass of a given thickness. | annealer_id, wall_thickness_mm:number
ignite_glass_reheating_chamber | Light the burner of a glassblowing bench's reheating chamber. | chamber_id
check_frit_compatibility | Check whether a coloured frit's expansion matches a clear base glass. | frit_name, base_glass
record_glass_strain | Record the strain seen in blown glass under a polariscope. | piece_id, strain_grade
pull_murrine_cane | Record a length of patterned glass cane pulled for murrine. | pattern_name, diameter_mm:number
inspect_glass_crucible | Record cracks and wear found in a glass furnace crucible. | crucible_id, condition
list_glass_optic_moulds | List the glassblowing optic moulds with a given number of ribs. | rib_count:integer`,
  ice_cores: `
log_ice_core_run | Record the length of ice core recovered in one drill run. | borehole_id, top_depth_metres:number, length_metres:number
get_ice_core_isotopes | Return the oxygen isotope profile of an ice core section. | section_id
count_ice_core_layers | Count annual layers between two depths of an ice core. | core_id, top_metres:number, bottom_metres:number
match_ice_core_tephra | Match volcanic ash in an ice core to a known eruption. | silica_percent:number, potash_percent:number
allocate_ice_core_stick | Allocate a cut stick of ice core to a laboratory analysis. | section_id, analysis_type
lower_ice_drill_sonde | Lower the ice coring drill down a glacier borehole. | borehole_id, depth_metres:number
model_firn_densification | Model the depth at which polar firn closes into glacier ice. | accumulation_metres:number, firn_celsius:number
list_brittle_ice_sections | List ice core sections from the brittle zone that are still relaxing. | drill_site`,
  farriery: `
record_hoof_trim | Record the toe length and angle of a trimmed horse hoof. | horse_id, toe_length_mm:number, angle_degrees:number
forge_bar_horseshoe | Add a bar horseshoe to the farrier's forging list. | horse_id, hoof, bar_style
get_horse_shoeing_history | Return the shoes that a farrier has fitted to a horse. | horse_id
choose_horseshoe_nails | Choose a nail size for a horseshoe section and hoof wall. | shoe_section, wall_thickness_mm:number
tap_horseshoe_stud_holes | Record stud holes drilled and tapped in a horseshoe. | shoe_id, hole_count:integer
fit_hoof_pad | Record a pad fitted between a horse's hoof and shoe. | horse_id, hoof, pad_material
list_cast_horseshoes | List horses at a stable yard that have lost a shoe. | yard_name
measure_horseshoe_bar_stock | Work out the steel bar length needed to forge a horseshoe. | hoof_width_mm:number, hoof_length_mm:number`,
  sailmaking: `
loft_mainsail_panels | Lay out the cloth panels of a mainsail for cutting. | luff_metres:number, foot_metres:number, panel_layout
update_sail_broadseam | Update the broadseam that shapes the camber of a sail panel. | panel_id, broadseam_mm:number
add_sail_reef_points | Add a row of reef points to a mainsail design. | sail_id, height_metres:number
find_sailcloth_by_stretch | Find sailcloth whose bias stretch stays under a given limit. | fibre, max_stretch_percent:number
patch_spinnaker_tear | Record a ripstop patch sewn over a tear in a spinnaker. | sail_id, tear_length_cm:number
taper_sail_batten | Specify the taper of a batten for one mainsail pocket. | sail_id, pocket_number:integer, stiffness
certify_sail_girths | Certify that a racing sail's girths meet its class rule. | sail_id, boat_class
recut_jib_luff | Record a recut of the luff curve on a stretched jib. | sail_id, removed_mm:number`,
  horology: `
regulate_balance_spring | Record a regulator adjustment to a mechanical watch's balance spring. | movement_id, seconds_per_day:number
read_timegrapher_trace | Read amplitude and beat error for a watch movement on the timegrapher. | movement_id, position
find_watch_mainspring | Find a mainspring that fits a mechanical watch calibre. | calibre
oil_escapement_pallets | Record lubricant applied to the pallet stones of a watch escapement. | movement_id, lubricant
rebush_clock_pivot_hole | Record a new bush fitted to a clock plate's worn pivot hole. | movement_id, arbor, pivot_mm:number
solve_clock_wheel_train | Work out wheel and pinion counts for a pendulum clock train. | beats_per_hour:integer, escape_teeth:integer
demagnetise_watch_movement | Run the bench demagnetiser on a mechanical watch movement. | movement_id
list_watch_calibre_jewels | List the jewel bearings and their sizes for a watch calibre. | calibre`,
  cave_surveying: `
add_cave_survey_leg | Add a measured leg from one cave survey station to the next. | station_id, length_metres:number, bearing_degrees:number
close_cave_survey_loop | Distribute the closure error around a loop of cave survey legs. | loop_id
list_unexplored_cave_leads | List passages marked as unexplored on a cave's survey. | cave_name
sketch_cave_cross_section | Draw a cave passage's cross section at a survey station. | station_id
register_karst_dye_trace | Register a dye trace from a karst sink to its resurgence. | sink_name, resurgence_name, dye
get_cave_pitch_rigging | Return the anchors and rope lengths for a vertical cave pitch. | pitch_id
tag_fragile_speleothem | Tag a fragile calcite formation near a cave survey station. | station_id, formation_type
merge_cave_surveys | Join the surveys of two caves at a newly found connection. | first_cave, second_cave, shared_station`,
  bird_ringing: `
register_ringed_bird | Register a wild bird newly fitted with a numbered leg ring. | ring_id, species, age_code
report_bird_ring_recovery | Report the recovery of a leg ring from a wild bird. | ring_id, circumstances
furl_mist_net | Mark a mist net as furled at a bird ringing site. | net_id
lookup_bird_ring_size | Return the leg ring size approved for a wild bird species. | species
score_primary_moult | Record moult scores for a ringed bird's primary feathers. | ring_id, feather_scores
reserve_colour_ring_codes | Reserve colour ring combinations for a study of wading birds. | species, combination_count:integer
get_ringed_bird_biometrics | Return wing length and fat score recorded for a ringed bird. | ring_id
list_mist_net_retraps | List previously ringed birds caught again in a site's mist nets. | ringing_site, season`,
  foundry: `
tap_cupola_furnace | Record molten iron tapped from a foundry cupola into a ladle. | furnace_id, iron_kg:number
test_green_sand | Record moisture and compactability for a batch of foundry moulding sand. | batch_id, moisture_percent:number, compactability:number
size_casting_riser | Size a riser to feed the shrinkage of a metal casting. | alloy, casting_modulus_cm:number
inoculate_iron_ladle | Record ferrosilicon inoculant added to a ladle of molten iron. | ladle_id, inoculant_kg:number
shake_out_sand_mould | Release a cooled sand mould to the foundry's shakeout grid. | mould_id
list_casting_porosity_defects | List porosity defects found in castings from one foundry pattern. | pattern_id
degas_aluminium_melt | Run the rotary degasser in a crucible of molten aluminium. | crucible_id, minutes:integer
find_foundry_core_box | Find the core box that forms a casting's sand core. | casting_name`,
  tanning: `
soak_salted_hides | Start soaking a lot of salted hides in a tannery drum. | drum_id, hide_count:integer
check_hide_liming | Check swelling and hair loosening of hides in a lime pit. | pit_id
strengthen_bark_liquor | Add oak bark extract to the liquor in a tanning pit. | pit_id, target_barkometer:number
split_tanned_hide | Set the splitting machine's thickness for a lot of tanned hides. | lot_id, thickness_mm:number
formulate_leather_fatliquor | Formulate the oil emulsion that softens leather after tanning. | leather_type, shaved_weight_kg:number
grade_crust_leather | Grade a side of crust leather by its grain defects. | hide_id, grade
get_leather_shrinkage_point | Return the temperature at which a tanned leather sample shrank. | sample_id
list_pickled_pelts | List lots of pickled pelts waiting to enter the tanning drums. | animal_species`,
  salt_pans: `
flood_salt_pan | Let concentrated brine into a salt crystallising pan. | pan_id, depth_cm:number
get_salt_pond_density | Return the brine density of a solar salt evaporation pond. | pond_id
drain_salt_pan_bittern | Drain the spent bittern from a salt crystallising pan. | pan_id
rake_salt_crust | Record the salt crust raked from a crystallising pan. | pan_id, harvest_kg:number
estimate_salt_pan_yield | Estimate the salt that a pan of brine will deposit. | area_square_metres:number, depth_cm:number, baume:number
repair_salt_pond_bund | Record clay repairs to the bund around a salt pond. | pond_id, length_metres:number
list_saltworks_gypsum_ponds | List ponds at a saltworks where gypsum is precipitating. | saltworks_name
sample_salt_pond_artemia | Record the brine shrimp density sampled in a salt pond. | pond_id, shrimp_per_litre:number`,
  thatching: `
estimate_thatch_bundles | Estimate the bundles of water reed needed to thatch a roof. | roof_square_metres:number, coat_depth_mm:integer
probe_thatch_moisture | Record a moisture probe reading taken within a thatched roof. | roof_id, depth_mm:integer, moisture_percent:number
choose_thatch_ridge_pattern | Choose a regional ridge pattern for a thatched roof. | county, thatch_material
record_thatch_course | Record a course of thatch laid and fixed to the battens. | roof_id, course_number:integer, fixing_type
get_thatch_coat_history | Return the layers of old thatch recorded beneath a roof's top coat. | roof_id
count_thatching_spars | Work out the hazel spars needed to fix a thatch ridge. | ridge_metres:number, ligger_rows:integer
strip_decayed_thatch | Record decayed thatch stripped from one slope of a roof. | roof_id, slope, depth_mm:integer
reject_thatching_reed_lot | Reject a lot of thatching reed as brittle or mouldy. | lot_id, defect`,
  particle_accelerators: `
ramp_dipole_magnets | Ramp the dipole magnets in one sector of a particle accelerator. | sector_id, current_amps:number
inject_synchrotron_bunches | Inject electron bunches from the booster into a synchrotron storage ring. | bunch_count:integer, fill_pattern
get_beamline_vacuum | Return the vacuum pressure along an accelerator beamline. | beamline_id
correct_beam_orbit | Apply steering corrections to the particle beam's orbit in a storage ring. | ring_id, plane
set_undulator_gap | Set the magnet gap of a synchrotron undulator. | undulator_id, gap_mm:number
condition_accelerator_cavity | Condition an accelerator's radio frequency cavity up to a target gradient. | cavity_id, megavolts_per_metre:number
list_magnet_quenches | List superconducting magnet quenches during one accelerator run. | run_number:integer
scan_beam_emittance | Measure a particle beam's emittance with a wire scanner. | scanner_id, plane`,
  sericulture: `
incubate_silkworm_eggs | Start incubating a batch of silkworm eggs for rearing. | batch_id, celsius:number
feed_silkworm_tray | Record mulberry leaf fed to a rearing tray of silkworms. | tray_id, leaf_grams:integer
get_silkworm_instar | Return the growth stage of the silkworms on a rearing tray. | tray_id
mount_spinning_silkworms | Move mature silkworms onto frames where they spin their cocoons. | tray_id, frame_type
screen_silk_moths_for_pebrine | Record a microscope screening of silk moths for pebrine spores. | batch_id, spores_found:boolean
reel_silk_cocoons | Set how many cocoons feed each thread at a silk reeling basin. | basin_id, cocoons_per_thread:integer
compare_silkworm_strains | Compare the cocoon shell ratios of two silkworm strains. | first_strain, second_strain
estimate_raw_silk_yield | Estimate the raw silk obtainable from a harvest of cocoons. | cocoons_kg:number, shell_ratio:number`,
  cooperage: `
toast_oak_barrel | Record the toast given to an oak barrel over the cresset. | barrel_id, toast_level
joint_barrel_staves | Work out the edge bevel for the staves of a barrel. | stave_count:integer, bilge_diameter_cm:number
drive_cask_hoops | Record hoops driven tight on a newly raised cask. | cask_id, hoop_count:integer
test_cask_for_leaks | Record a water pressure test on a coopered cask. | cask_id, leaking:boolean
list_seasoned_stave_stacks | List stacks of oak staves seasoned long enough for coopering. | oak_species, minimum_months:integer
cut_cask_croze | Set the croze groove that will seat a cask's head. | cask_id, depth_mm:number
rechar_whisky_cask | Queue a spent whisky cask for shaving and charring at the cooperage. | cask_id, char_level:integer
get_cask_head_template | Return the cooper's head template for a traditional cask size. | cask_size`,
  dendrochronology: `
register_increment_core | Register a wood core bored from a tree for ring analysis. | tree_id, species, core_length_mm:number
measure_tree_ring_widths | Measure the ring widths along a scanned wood core. | core_id
crossdate_timber_rings | Match a timber's ring series against a master tree ring chronology. | series_id, chronology_name
detrend_tree_ring_series | Remove the age trend from a series of tree ring widths. | series_id, curve_type
flag_false_tree_ring | Flag a false ring in a measured tree ring series. | series_id, ring_number:integer
build_tree_ring_chronology | Average a site's matched tree ring series into one chronology. | site_code, minimum_series:integer
estimate_missing_sapwood | Estimate the sapwood rings missing from a historic oak timber. | region, surviving_sapwood_rings:integer
list_fire_scarred_rings | List the tree rings that bear fire scars in a trunk section. | section_id`,
  heraldry: `
parse_heraldic_blazon | Break a heraldic blazon into its field, ordinaries and charges. | blazon
check_heraldic_tinctures | Check a coat of arms against the heraldic rule of tincture. | blazon
quarter_coat_of_arms | Quarter a coat of arms with those of a heraldic heiress. | arms_id, heiress_arms
apply_cadency_mark | Add a younger son's cadency mark to a coat of arms. | arms_id, birth_rank:integer
search_armorial_rolls | Search medieval rolls of arms for shields bearing a heraldic charge. | charge, field_tincture
emblazon_heraldic_shield | Draw a registered coat of arms on a heraldic shield. | arms_id, shield_shape
update_heraldic_crest | Update the crest and mantling recorded for a coat of arms. | arms_id, crest, mantling
withdraw_armorial_petition | Withdraw a petition to the heralds for a grant of arms. | petition_id`,
  curling_ice: `
pebble_curling_sheet | Record water droplets sprayed to pebble a curling sheet. | sheet_id, nozzle_size, passes:integer
nip_curling_pebble | Record a nipper pass that levels the pebble on curling ice. | sheet_id, passes:integer
scrape_curling_ice | Set the scraper pattern for resurfacing a curling sheet. | sheet_id, scrape_pattern
get_curling_sheet_speed | Return the hog line split measured for stones on a curling sheet. | sheet_id
match_curling_stones | Pair curling stones whose running bands give a similar curl. | stone_set
texture_curling_stone | Record sanding of the running band on a curling stone. | stone_id, paper_grit:integer
paint_curling_house | Specify the ring colours painted in the house of a curling sheet. | sheet_id, outer_colour, inner_colour
list_worn_curling_hacks | List the worn rubber footholds on a curling rink's sheets. | rink_name`,
  watermills: `
dress_millstone_furrows | Record the recutting of furrows on a flour millstone. | millstone_id, furrow_depth_mm:number
tenter_runner_millstone | Adjust the gap between a mill's runner stone and bedstone. | millstone_id, gap_mm:number
open_millrace_sluice | Open the sluice that feeds a watermill's wheel. | sluice_id, opening_cm:number
get_waterwheel_speed | Return how fast a watermill's wheel is turning. | wheel_id
recog_mill_pit_wheel | Record new wooden cogs fitted to a watermill's pit wheel. | wheel_id, cog_count:integer, timber
select_bolter_cloth | Select a bolting cloth mesh for sifting stoneground flour at a mill. | grain, flour_grade
list_rotten_waterwheel_floats | List waterwheel float boards found rotten at a mill. | mill_name
balance_runner_millstone | Record lead weights added to balance a runner millstone. | millstone_id, lead_grams:integer`,
};
