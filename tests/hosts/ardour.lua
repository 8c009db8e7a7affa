-- Usage: ardour7-lua ardour.lua FOLDER STEP [ARGUMENT...]
-- Each step does what a user would between opening the session and closing it.
local folder, step = arg[1], arg[2]
local steps = {}

local function track() return Session:route_by_name("Voice"):to_track() end
local function insert() return track():nth_plugin(0):to_insert() end

-- Ardour numbers the control ports alone, so they are found by their names.
local function find_port(label)
  local plugin = insert():plugin(0)
  for index = 0, plugin:parameter_count() - 1 do
    local id, found = plugin:nth_parameter(index, false)
    if found[2] and plugin:parameter_label(id) == label then return index end
  end
end

local function port(label) return assert(find_port(label), "no port is named " .. label) end

local function get(label) return (ARDOUR.LuaAPI.get_processor_param(insert(), port(label))) end
local function set(label, value) assert(ARDOUR.LuaAPI.set_processor_param(insert(), port(label), value)) end
local function report(name, value) print(name .. " = " .. value) end

local function wait_for(what, holds)
  for _ = 1, 2400 do
    if holds() then return end
    ARDOUR.LuaAPI.usleep(50000)
  end
  error("gave up waiting for " .. what)
end

-- Lets the engine run for half a second of audio, however long that takes.
local function settle()
  local until_sample = AudioEngine:processed_samples() + Session:nominal_sample_rate() / 2
  wait_for("the engine", function() return AudioEngine:processed_samples() > until_sample end)
end

-- Only LV2 has meters.
local function report_meter(name, label)
  if find_port(label) then report(name, get(label)) end
end

local function save() assert(Session:save_state("", false, false, false, false, false) == 0) end

local function export(name)
  local job = Session:simple_export()
  job:set_name(name)
  job:set_folder(folder)
  job:set_range(Session:current_start_sample(), Session:current_end_sample())
  assert(job:set_preset("7ace7000-0000-4000-8000-000000000002"))
  assert(job:check_outputs() and job:run_export())
end

function steps.create(rate, channels)
  assert(create_session(folder .. "/session", "session", tonumber(rate)))
  Session:new_audio_track(tonumber(channels), 2, nil, 1, "Voice", ARDOUR.PresentationInfo.max_order,
                          ARDOUR.TrackMode.Normal, false)
  -- Ardour connects a new track in the background. Saved before that, it would stay silent.
  local output = track():output()
  wait_for("the master bus", function()
    return output:audio(0):connected() and output:audio(1):connected()
  end)
  save()
end

function steps.insert(kind, name)
  local whole = ARDOUR.RegionFactory.region_by_id(PBD.ID("800000"))
  local region = ARDOUR.RegionFactory.clone_region(whole, true, false)
  track():playlist():add_region(region, Temporal.timepos_t(0), 1, false)
  region:to_audioregion():set_fade_in_active(false)
  region:to_audioregion():set_fade_out_active(false)
  local plugin = ARDOUR.LuaAPI.new_plugin(Session, name, ARDOUR.PluginType[kind], "")
  assert(not plugin:isnil(), "Ardour does not find " .. name)
  assert(track():add_processor_by_index(plugin, 0, nil, true) == 0)
  track():panner_shell():set_bypassed(true) -- Or the pan law would turn a mono track down.
  save()
end

-- Learns the opening noise, tries a preset, chooses Fine, automates, and saves with Learn left on.
function steps.work(preset)
  settle()
  report_meter("profile at first", "Noise profile")
  report("latency at first", insert():signal_latency())
  set("Learn", 1)
  Session:request_roll(ARDOUR.TransportRequestSource.TRS_UI)
  wait_for("playback", function() return Session:transport_sample() > Session:nominal_sample_rate() end)
  Session:request_stop(false, false, ARDOUR.TransportRequestSource.TRS_UI)
  settle()
  report_meter("profile while learning", "Noise profile")
  set("Learn", 0)
  settle()
  local plugin = insert():plugin(0)
  assert(not preset or plugin:load_preset(plugin:preset_by_label(preset)))
  settle()
  report_meter("profile after the preset", "Noise profile")
  for label, value in pairs({Model = 3, Reduction = 15, Gate = 0, Dereverb = 0, Learn = 1}) do
    set(label, value)
  end
  settle()
  report("latency with fine", insert():signal_latency())
  local _, points = ARDOUR.LuaAPI.plugin_automation(insert(), port("Reduction"))
  for _, point in ipairs({{0, 15}, {9, 15}, {9.1, 0}}) do
    local sample = math.floor(point[1] * Session:nominal_sample_rate())
    points:add(Temporal.timepos_t(sample), point[2], false, false)
  end
  local id = insert():plugin(0):nth_parameter(port("Reduction"), false)
  local parameter = Evoral.Parameter(ARDOUR.AutomationType.PluginAutomation, 0, id)
  insert():to_automatable():automation_control(parameter, false):set_automation_state(ARDOUR.AutoState.Play)
  save()
end

function steps.export(name)
  insert():enable(name ~= "bypassed")
  settle()
  report("learn", get("Learn"))
  report("latency", insert():signal_latency())
  export(name)
end

AudioEngine:set_backend("None (Dummy)", "", ""):set_device_name("Silence")
if step ~= "create" then assert(load_session(folder .. "/session", "session")) end
steps[step](table.unpack(arg, 3))
close_session()
print("finished")
